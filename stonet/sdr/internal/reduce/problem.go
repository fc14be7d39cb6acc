// Package reduce holds the mathematics of dimension reduction: the StoNet and
// the methods that it is compared with. Each turns coded rows into a Map.
package reduce

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/progress"
)

// Settings are the user's choices; sdr.Config explains them. Zero leaves a
// choice to the method.
type Settings struct {
	Hidden            []int
	Linear            bool
	Lambda            *float64
	Epochs, Batch     int
	Slices, Landmarks int
	Width, Ridge      float64
	Seed              uint64
	Workers           int
}

// Problem is the rows to reduce.
type Problem struct {
	Settings
	Rows   *engine.Rows
	Groups []string       // a label for each row, or nil; held-out parts keep a group whole
	Task   *progress.Task // may be nil
}

// A Method returns a reduction to each of the rising dimensions. It may share
// work among them, but none depends on which others were asked for.
type Method func(ctx context.Context, p *Problem, dims []int) ([]*Reduction, error)

// Reduction is a Map with the story of its making. Files store its fields.
type Reduction struct {
	Map
	Tuning      string    `json:"tuning,omitempty"`      // the settings used, and how they were chosen
	Eigenvalues []float64 `json:"eigenvalues,omitempty"` // each feature's share of their sum, for the methods that have them
	Notes       []string  `json:"notes,omitempty"`
	Warnings    []string  `json:"warnings,omitempty"`
}

// eachDim is a Method that shares nothing among the dimensions.
func eachDim(dims []int, fit func(dim int) (*Reduction, error)) ([]*Reduction, error) {
	all := make([]*Reduction, len(dims))
	for i, dim := range dims {
		var err error
		if all[i], err = fit(dim); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Subset returns the problem of the given rows.
func (p *Problem) Subset(rows []int) *Problem {
	sub := *p
	if sub.Rows = p.Rows.Subset(rows); p.Groups != nil {
		sub.Groups = data.Pick(p.Groups, rows)
	}
	return &sub
}

// Span counts the directions in which the rows' predictors vary, from 1 up to most.
// Categories and repeated columns make them fewer than the coded columns.
func (p *Problem) Span(most int) int {
	const negligible = 1e-3 // the columns are standardized, and rounded to float32
	var found [][]float64
	first, step := p.Rows.X.Row(0), make([]float64, p.Rows.X.Cols)
	for i := 1; i < p.Rows.Len() && len(found) < most; i++ {
		for j, v := range p.Rows.X.Row(i) {
			step[j] = float64(v) - float64(first[j])
		}
		if length := orthogonalize(step, found); length > negligible {
			floats.Scale(1/length, step)
			found = append(found, slices.Clone(step))
		}
	}
	return max(len(found), 1)
}

// The random streams of a problem.
const (
	sampleStream = 0x73647200 + iota
	landmarkStream
	startStream
	networkStream
)

func (p *Problem) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(p.Seed, stream)) }

// sample returns at most the given number of rows, in random order.
func (p *Problem) sample(most int) *Problem {
	n := p.Rows.Len()
	return p.Subset(p.random(sampleStream).Perm(n)[:min(n, most)])
}

// Fold is a division of the rows, each part in rising order.
type Fold struct{ Train, Held []int }

// Folds divides the rows for k-fold cross-validation, with classes spread evenly
// and groups whole. Folds that would leave under four rows to train on are left out.
func (p *Problem) Folds(k int) []Fold {
	s := &data.Set{Rows: p.Rows.Len(), Groups: p.Groups, Class: p.Rows.Class}
	if s.Class {
		s.Responses = []data.Column{{Values: classesOf(p.Rows.Y)}}
	}
	var folds []Fold
	for _, held := range s.Folds(k, data.Partition{Seed: p.Seed}) {
		if train := s.Complement(held); len(held) > 0 && len(train) >= 4 {
			folds = append(folds, Fold{train, held})
		}
	}
	return folds
}

// manyRows is where one held-out part is precise enough to tune on.
const manyRows = 2000

// tuningFolds returns the folds that settings are chosen on; none if the rows are too few.
func (p *Problem) tuningFolds() []Fold {
	if p.Rows.Len() <= manyRows {
		return p.Folds(4)
	}
	return firstOf(p.Folds(8))
}

func firstOf(folds []Fold) []Fold { return folds[:min(len(folds), 1)] }

// chosenOn ends a description of settings that were tuned on folds.
func chosenOn(folds []Fold) string {
	switch len(folds) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(", chosen on %d held-out rows", len(folds[0].Held))
	}
	return fmt.Sprintf(", chosen by %d-fold cross-validation", len(folds))
}

// or returns the user's value alone, or the grid if there is none.
func or[T comparable](own T, grid ...T) []T {
	var zero T
	if own != zero {
		return []T{own}
	}
	return grid
}

// classesOf numbers the class of each row of coded responses.
func classesOf(y vec.Matrix) []float64 {
	classes := make([]float64, y.Rows)
	for i := range classes {
		if classes[i] = float64(y.Row(i)[0]); y.Cols > 1 {
			classes[i] = float64(slices.Index(y.Row(i), 1))
		}
	}
	return classes
}

func widen(m vec.Matrix) *mat.Dense {
	wide := mat.NewDense(m.Rows, m.Cols, nil)
	for i := range m.Rows {
		to := wide.RawRowView(i)
		for j, v := range m.Row(i) {
			to[j] = float64(v)
		}
	}
	return wide
}
