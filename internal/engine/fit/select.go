package fit

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/number"
)

// Select is stonet.Fit.
func Select(ctx context.Context, r Request) (*model.Model, error) {
	return within(ctx, r, "Fitting", (*session).selectModel)
}

// contest is the sparse network and its dense challengers, on held-out rows.
type contest struct {
	sparse     candidate // fitted to all rows
	incumbent  tested    // a copy of it, refitted to the others
	onSelected tested    // dense, on the inputs that it selected; zero if it selected none or most
	onAll      tested
}

func (s *session) selectModel(ctx context.Context) (*model.Model, error) {
	if err := s.checkLoad(searchLoad); err != nil {
		return nil, err
	}
	if folds := s.challengeFolds(); folds != nil {
		return s.crossChallenge(ctx, folds)
	}
	s.task.Stage("selecting inputs", int64(s.plannedSteps()))
	c, err := s.enter(ctx)
	if err != nil {
		return nil, err
	}
	if s.Sparse {
		return s.finishSparse(ctx, c.sparse, "least EBIC")
	}
	if c.incumbent.held == nil {
		units := "rows"
		if s.Data.Groups != nil {
			units = "rows or groups"
		}
		return s.finishSparse(ctx, c.sparse, "least EBIC; the "+units+" are too few to weigh a dense fit against it")
	}
	winner, onAll := &c.incumbent, false
	for _, challenger := range []*tested{&c.onSelected, &c.onAll} {
		// With a margin of one, a dense fit would often displace the true sparse model by luck.
		if challenger.held != nil && challenger.beats(*winner, 2) {
			winner, onAll = challenger, challenger == &c.onAll
		}
	}
	if winner == &c.incumbent {
		return s.finishSparse(ctx, c.sparse, sparseStood+s.score(c.onAll, c.incumbent))
	}

	m, err := s.finishDense(ctx, *winner)
	if err != nil {
		return nil, err
	}
	return s.nameDense(m, s.score(*winner, c.incumbent), onAll), nil
}

const sparseStood = "least EBIC; no dense fit was clearly better "

func (s *session) nameDense(m *model.Model, score string, onAll bool) *model.Model {
	m.Title, m.Choice = s.title("Dense"), "clearly better than the sparse fit "+score
	if onAll {
		m.Notes = append(m.Notes, "A dense fit won, so its inputs are not a selection. Judge them by their importance, or set Sparse in the config.")
	} else {
		m.Title += " on the selected inputs"
	}
	return m
}

// enter trains the contestants, the sparse and the widest side by side.
func (s *session) enter(ctx context.Context) (c contest, err error) {
	if !s.Sparse {
		if err := s.holdOut(ctx); err != nil {
			return c, err
		}
	}
	if s.held == nil {
		c.sparse, err = s.sparse(ctx)
		return c, err
	}
	hidden := s.denseWidths()
	err = parallel.For(ctx, s.Workers, 2, func(ctx context.Context, _, branch int) (err error) {
		if branch == 1 {
			c.onAll, err = s.dense(ctx, "dense", nil, hidden, s.denseGrid())
			return err
		}
		if c.sparse, err = s.sparse(ctx); err != nil {
			return err
		}
		if c.incumbent.candidate, err = s.refit(ctx, "incumbent", c.sparse, s.train); err != nil {
			return err
		}
		if c.incumbent.held, err = s.evaluate(ctx, c.incumbent.candidate, s.held); err != nil {
			return err
		}
		if used := model.Used(c.sparse.net, s.coding.Coding); len(used) > 0 && 2*len(used) <= len(s.coding.Inputs) && !s.Linear {
			c.onSelected, err = s.dense(ctx, "dense on selected", s.columnsOf(used), hidden, s.denseGrid())
		}
		return err
	})
	return c, err
}

// plannedSteps estimates the work for the progress line: the sparse walk, a
// dozen refits and a dense walk and a half.
func (s *session) plannedSteps() int {
	if s.Sparse {
		return 10 * s.sparseSteps()
	}
	return 10*s.sparseSteps() + 8*s.denseSteps()
}

// beats asks for a gain, row by row, of the given number of standard errors.
func (t *tested) beats(other tested, margin float64) bool {
	gain := other.held.ByRow()
	floats.Sub(gain, t.held.ByRow())
	mean, sd := stat.MeanStdDev(gain, nil)
	return mean > margin*sd/math.Sqrt(float64(len(gain)))
}

func (s *session) score(dense, sparse tested) string {
	return fmt.Sprintf("on %d held-out rows %s", len(dense.held[0]), s.errors(dense, sparse))
}

func (s *session) errors(dense, sparse tested) string {
	name, factor := model.LossUnit(s.coding.Coding)
	return fmt.Sprintf("(%s %s dense, %s sparse)", name, number.Format(factor*dense.held.Mean()), number.Format(factor*sparse.held.Mean()))
}

func (s *session) finishSparse(ctx context.Context, c candidate, choice string) (*model.Model, error) {
	m, err := s.finish(ctx, c, model.Residual{})
	if err != nil {
		return nil, err
	}
	m.Title, m.Choice = s.title("Sparse"), choice
	if len(m.Network.Inputs) == 0 {
		m.Notes = append(m.Notes, "No input was selected: none predicts the response well enough to tell from chance, so the model is a constant.")
	}
	return m, nil
}

func (s *session) title(kind string) string {
	if s.Linear {
		return kind + " linear model"
	}
	return kind + " StoNet"
}
