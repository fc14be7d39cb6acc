package kernelnet

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
)

// Cross-validation bounds its cost by these.
const (
	foldCount  = 5
	mostTuning = 2500 // rows that take part
	enoughHeld = 1000 // held-out rows, after which the other folds are skipped
	leastTrain = 8    // rows in a fold's training part
)

// sample returns at most the given number of training rows, with whole groups and
// with classes in proportion. Copies of a row form a group.
func (p *problem) sample(most int) *data.Set {
	set := p.coding.Set
	if set.Rows <= most {
		return p.groupCopies(set)
	}
	_, rows := set.Split(float64(most)/float64(set.Rows), data.Partition{Seed: p.Seed})
	if len(rows) < most/2 || len(rows) > most+most/4 { // the groups are too large
		rows = data.Spaced(set.Rows, most)
	}
	return p.groupCopies(set.Subset(rows))
}

// scalings lists those that tuning may choose from. A kernel's Gamma means
// nothing without its scaling, so a given one leaves no choice.
func (p *problem) scalings() []Scaling {
	switch {
	case p.Scaling != Automatic:
		return []Scaling{p.Scaling}
	case p.Gamma > 0:
		return []Scaling{Standard}
	}
	return []Scaling{Standard, Range}
}

// codingFor returns the coding under one of the scalings.
func (p *problem) codingFor(s Scaling) *data.Coding {
	if p.Scaling != Automatic {
		return p.coding.Coding
	}
	return rescaled(p.coding.Coding, s)
}

// adopt makes one of the scalings that of the fit.
func (p *problem) adopt(ctx context.Context, s Scaling) error {
	recode := p.Scaling == Automatic && s != Standard
	if p.Scaling = s; recode {
		return p.code(ctx)
	}
	return nil
}

// fold is one split of cross-validation.
type fold struct{ train, held *engine.Rows }

// folds splits the rows of set, and returns none if they are too few.
func (p *problem) folds(ctx context.Context, set *data.Set, s Scaling) (folds []fold, err error) {
	all, err := engine.NewRows(ctx, p.codingFor(s), set)
	if err != nil {
		return nil, err
	}
	for _, held := range set.Folds(foldCount, data.Partition{Seed: p.Seed}) {
		if len(held) > 0 && set.Rows-len(held) >= leastTrain && heldRows(folds) < enoughHeld {
			folds = append(folds, fold{all.Subset(set.Complement(held)), all.Subset(held)})
		}
	}
	return folds, nil
}

func heldRows(folds []fold) (rows int) {
	for _, f := range folds {
		rows += f.held.Len()
	}
	return rows
}

// among says which rows a choice was made on.
func (p *problem) among(set *data.Set) string {
	if set.Rows == p.rows.Len() {
		return ""
	}
	return fmt.Sprintf(" within a sample of %s", number.Count(set.Rows, "row"))
}
