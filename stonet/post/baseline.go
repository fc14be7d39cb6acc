package post

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Scaling is a usual way to turn a network's logits l into probabilities.
type Scaling int

// The scalings. The first and third are those of Guo, Pleiss, Sun and Weinberger (2017).
const (
	TemperatureScaling Scaling = iota // softmax(l/T), with the T of least NLL
	TemperatureForECE                 // the same with the T of least top-label ECE in 15 bins
	MatrixScaling                     // softmax(Wl + b), of least NLL; with no penalty, it overfits many classes
	NoScaling                         // softmax(l): the network as it is
)

var scalingNames = []string{"Temperature scaling", "Temperature tuned for ECE", "Matrix scaling", "No calibration"}

func (s Scaling) String() string { return choiceName(scalingNames, int(s)) }

func choiceName(names []string, i int) string {
	if i < 0 || i >= len(names) {
		return fmt.Sprintf("unknown (%d)", i)
	}
	return names[i]
}

// BaselineConfig controls Baseline. The zero value is valid. Fields without a
// comment mean what they do in Config.
type BaselineConfig struct {
	Scaling         Scaling // zero is TemperatureScaling
	Logits, Classes []string
	Missing         stonet.Missing
	Seed            uint64 // changes nothing, as no scaling draws random numbers
	Workers         int
}

// Baseline recalibrates the logits in d by one of the methods that Post-StoNet is
// compared with. None is a StoNet, and none reads the features.
func Baseline(ctx context.Context, d *stonet.Data, cfg BaselineConfig) (*Model, error) {
	ctx, task := progress.Start(ctx, "Scaling the logits", 0)
	defer task.Finish()
	common, form := Config{Logits: cfg.Logits, Classes: cfg.Classes, Missing: cfg.Missing, Workers: cfg.Workers}, tempered
	if err := common.check(); err != nil {
		return nil, wrap(err)
	}
	if cfg.Scaling < TemperatureScaling || cfg.Scaling > NoScaling {
		return nil, fmt.Errorf("post: the Scaling setting is %s; use TemperatureScaling, TemperatureForECE, MatrixScaling or NoScaling", cfg.Scaling)
	} else if cfg.Scaling == MatrixScaling {
		form = mapped
	}
	s, err := newSample(ctx, system.Set(d), form, common)
	if err != nil {
		return nil, wrap(err)
	}
	s.task, s.Title = task, cfg.Scaling.String()
	return s.seal(s.fitScaling(ctx, cfg.Scaling))
}

func (s *sample) fitScaling(ctx context.Context, scaling Scaling) error {
	own := s.networkScores()
	if scaling == NoScaling {
		return nil
	}
	t, err := own.temperature(ctx)
	switch {
	case err != nil:
		return err
	case scaling == MatrixScaling:
		return s.fitMatrix(ctx, own, t)
	case scaling == TemperatureForECE:
		t, err = own.temperatureForECE(ctx, t)
	}
	s.Temperature = t
	s.fact("Temperature", number.Format(t))
	return err
}
