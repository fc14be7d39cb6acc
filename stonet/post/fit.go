package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Config controls Fit. The zero value gives the published form of Post-StoNet,
// which reads only features, with a ridge added to its Lasso.
type Config struct {
	// ScaleLogits asks for our extension, which is not Liang's method: the StoNet
	// gives each row a temperature for the network's logits, so the labels and the
	// accuracy stay the network's. It needs the logits beside the features.
	ScaleLogits bool

	// Logits names the columns that hold the network's logits, one for each class,
	// or for two classes the log-odds of the second. Nil takes those whose names
	// begin with "logit", and an empty list none. All other predictors are features.
	Logits []string

	// Classes lists the network's classes, in the order of its logits. Nil reads
	// them from the logits' names, as in "logit_cat", or else from the response.
	Classes []string

	Hidden  int            // units in the one hidden layer; 0 chooses from the rows and classes
	Penalty stonet.Penalty // zero chooses λ on held-out rows; or NoPenalty(), or Lasso(λ), which keeps the ridge
	Epochs  int            // passes over the rows at each λ; 0 chooses
	Missing stonet.Missing // zero refuses missing cells

	Seed    uint64 // 0 is an ordinary seed, never the clock
	Workers int    // 0 means all cores; does not affect the result
}

// Fit fits a Post-StoNet to d, whose predictors are the last hidden layer of a
// network on rows that the network was not trained on.
//
// The StoNet has one hidden layer of tanh units, and is trained by adaptive SGHMC
// on the mean loss plus λ(‖w‖₁ + 2.5‖w‖₂²), with the λ that does best on held-out
// rows. The same held-out errors set the width of Eq. 12's intervals, or the
// temperature of the class probabilities. Neither has a guarantee in finite samples.
//
// If ctx is canceled, Fit returns promptly with an error wrapping ctx.Err().
func Fit(ctx context.Context, d *stonet.Data, cfg Config) (*Model, error) {
	ctx, task := progress.Start(ctx, "Fitting Post-StoNet", 0)
	defer task.Finish()
	if err := cfg.check(); err != nil {
		return nil, wrap(err)
	}
	form := direct
	if cfg.ScaleLogits {
		form = scaled
	}
	s, err := newSample(ctx, system.Set(d), form, cfg)
	if err != nil {
		return nil, wrap(err)
	}
	switch s.task = task; {
	case form == scaled:
		err = s.fitScaler(ctx)
	case s.Coding.Class():
		err = s.fitClassifier(ctx)
	default:
		err = s.fitRegression(ctx)
	}
	return s.seal(err)
}

func (c Config) check() error {
	const mostUnits, mostEpochs = 100_000, 1_000_000
	lambda, prior := system.Penalty(c.Penalty).Parts()
	switch {
	case c.Hidden < 0 || c.Hidden > mostUnits:
		return fmt.Errorf("the Hidden setting is %d; give from 1 to %d units, or 0 to have them chosen", c.Hidden, mostUnits)
	case c.Epochs < 0 || c.Epochs > mostEpochs:
		return fmt.Errorf("the Epochs setting is %d; give from 1 to %d, or 0 to have them chosen", c.Epochs, mostEpochs)
	case c.Workers < 0:
		return fmt.Errorf("the Workers setting is %d; give a positive number, or 0 for all cores", c.Workers)
	case prior != nil:
		return errors.New("a Post-StoNet takes no Mixture; give a Lasso as the Penalty, or leave it out")
	case lambda != nil:
		return model.CheckSize("the penalty λ", *lambda)
	}
	return nil
}

func (c Config) workers() int { return min(cmp.Or(c.Workers, runtime.GOMAXPROCS(0)), 1024) }

// wrap names this package in an error from below.
func wrap(err error) error { return fmt.Errorf("post: %w", err) }
