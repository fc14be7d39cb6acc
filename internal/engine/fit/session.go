// Package fit holds the procedures that turn runs of the training core into a
// model: one run (Train), the search for a sparse or dense network (Select), a
// path of penalties (Path), and the tuning of the baselines.
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"runtime"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/spell"
)

// Request is one call of an estimator.
type Request struct {
	model.Settings
	Data       *data.Set
	Monitor    *data.Set // may be nil
	Checkpoint string    // a file, or ""
	Workers    int       // 0 means all cores

	arguments string // those of the procedure that its runs depend on, besides the settings
}

// session is a Request under way.
type session struct {
	Request
	coding        *data.Learned
	rows, monitor *engine.Rows
	train, held   *engine.Rows // the two parts of rows, after holdOut
	prefix        string       // of the names of its runs
	keep          []int        // the coded columns of Keep
	task          *progress.Task
	journal       *journal      // nil without a checkpoint
	slots         chan struct{} // one for each run that may be training

	refresh func(context.Context, *engine.Network, []float64, int) error // see engine.Job; may be nil
}

// within checks and codes the request, and hands it to the procedure of the given name.
func within[T any](ctx context.Context, r Request, name string, procedure func(*session, context.Context) (*T, error)) (*T, error) {
	ctx, task := progress.Start(ctx, name, 0)
	defer task.Finish()
	s, err := begin(ctx, r)
	if err != nil {
		return nil, err
	}
	s.task = task
	if s.journal, err = openJournal(name+r.arguments, s.Request); err != nil {
		return nil, err
	}
	result, err := procedure(s, ctx)
	if errors.Is(err, engine.ErrDiverged) {
		err = fmt.Errorf("%w; %s", err, s.remedy())
	}
	if saveErr := s.journal.flush(); err != nil {
		return nil, errors.Join(err, saveErr)
	}
	// The result is in hand, so a failure to update the checkpoint loses nothing.
	return result, nil
}

// remedy names the settings that can make training diverge.
func (s *session) remedy() string {
	switch {
	case s.Rates != nil:
		return "lower Rates or StepSizes in the config, or leave them nil to have them derived"
	case s.StepSizes != nil:
		return "lower Rate or StepSizes in the config, or leave them out for their defaults"
	case s.Variances != nil:
		return "lower Rate or the hidden layers' Variances in the config, or leave them out for their defaults"
	case s.Trainer == model.Backprop:
		return "lower Rate in the config, or leave it at 0 for its default"
	}
	return "lower Rate or Noise in the config, or leave them at 0 for their defaults"
}

func begin(ctx context.Context, r Request) (*session, error) {
	if err := cmp.Or(ctx.Err(), r.Clone().Check()); err != nil {
		return nil, err
	}
	if r.Workers < 0 {
		return nil, fmt.Errorf("the Workers setting is %d; give a positive number, or 0 for all cores", r.Workers)
	}
	if r.Data.Rows == 0 {
		return nil, data.ErrNoRows
	}
	r.Workers = min(cmp.Or(r.Workers, runtime.GOMAXPROCS(0)), 1024)
	r.Settings = r.Clone()
	s := &session{Request: r, slots: make(chan struct{}, r.Workers)}
	var err error
	if s.coding, err = data.Learn(ctx, r.Data, r.Missing, r.Linear && r.Trainer != model.Convex); err != nil {
		return nil, err
	}
	if s.rows, err = engine.NewRows(ctx, s.coding.Coding, s.coding.Set); err != nil {
		return nil, err
	}
	if r.Monitor != nil {
		if s.monitor, err = engine.NewRows(ctx, s.coding.Coding, r.Monitor); err != nil {
			return nil, fmt.Errorf("the rows in Monitor: %w", err)
		}
	}
	return s, cmp.Or(s.findKept(), s.checkSize())
}

func (s *session) findKept() error {
	names := data.Names(s.coding.Set.Predictors)
	var kept []int
	for _, name := range s.Keep {
		j := slices.Index(names, name)
		if j < 0 && slices.Contains(data.Names(s.Data.Predictors), name) {
			return fmt.Errorf("the column %q in Keep is constant or an identifier, and was set aside; leave it out of Keep", name)
		} else if j < 0 {
			return fmt.Errorf("there is no predictor %q for Keep; %s", name, spell.Hint(name, names))
		}
		kept = append(kept, j)
	}
	s.keep = s.columnsOf(kept)
	return nil
}

// seed gives each named part of a procedure its own random numbers, so that the
// order in which the parts run changes nothing.
func (s *session) seed(name string) uint64 {
	h := fnv.New64a()
	_, _ = fmt.Fprint(h, s.Seed, "/", s.prefix, name) // hashing cannot fail
	return h.Sum64()
}

// unit is √(ln p / n), the scale of a Lasso penalty that keeps noise out.
func (s *session) unit() float64 {
	return math.Sqrt(math.Log(float64(max(s.rows.X.Cols, 2))) / s.rows.EffectiveLen())
}

// grid returns multiples of the unit, or the user's own penalty with a few
// smaller ones to rise from.
func (s *session) grid(multiples ...float64) []float64 {
	scale := s.unit()
	if s.Lambda != nil {
		scale, multiples = *s.Lambda, []float64{0.25, 0.5, 1}
		if s.Linear || scale == 0 {
			multiples = []float64{1}
		}
	}
	lambdas := make([]float64, len(multiples))
	for i, m := range multiples {
		lambdas[i] = m * scale
	}
	return lambdas
}

// widths returns the user's hidden layers, or else two of the given sizes,
// widened if there are many outputs.
func (s *session) widths(first, second int) []int {
	if s.Linear || s.Hidden != nil {
		return s.Hidden
	}
	return []int{max(first, 2*s.rows.Y.Cols), max(second, s.rows.Y.Cols)}
}

// fresh returns an untrained network on the given coded columns; nil means all.
func (s *session) fresh(name string, columns, hidden []int) candidate {
	if columns == nil {
		columns = data.Indices(s.rows.X.Cols)
	}
	return candidate{net: engine.NewNetwork(columns, hidden, s.rows.Y.Cols, s.Activation, s.seed(name+"/start")), hidden: hidden}
}

// columnsOf lists the coded columns of the given variables.
func (s *session) columnsOf(variables []int) []int {
	owners := s.coding.Owners()
	return slices.DeleteFunc(data.Indices(len(owners)), func(column int) bool { return !slices.Contains(variables, owners[column]) })
}
