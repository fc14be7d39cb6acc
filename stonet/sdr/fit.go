package sdr

import (
	"context"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Fit learns a reduction of d's predictors to cfg.Dim features.
//
// By default it trains a StoNet whose last hidden layer has Dim units, by adaptive
// SGHMC under a Lasso or ridge penalty that held-out rows choose. The response
// depends on the predictors only through that layer (Liang, 2024, Eq. 14), and the
// features are its noise-free activations, between −1 and 1. They are sufficient
// for what the output layer models: the mean of a number, or the probabilities of
// classes. An effect on a number's spread alone needs SAVE, KDR or LSMIE.
//
// Features are defined only up to a one-to-one change, so another seed gives other
// numbers. If ctx is canceled, Fit returns promptly with an error wrapping ctx.Err().
func Fit(ctx context.Context, d *stonet.Data, cfg Config) (*Model, error) {
	ctx, task := progress.Start(ctx, "Reducing", 0)
	defer task.Finish()
	s := system.Set(d)
	if cfg.Method.known() && methods[cfg.Method].unsupervised {
		s = withoutResponse(s)
	}
	p, coding, err := cfg.pose(ctx, s)
	if err != nil {
		return nil, wrap(err)
	}
	p.Task = task
	dim := cfg.dim(p)
	all, err := cfg.Method.run(ctx, p, []int{dim})
	if err != nil {
		return nil, wrap(err)
	}
	r := all[0]
	r.Notes = slices.Concat(coding.Notes, r.Notes)
	return &Model{&content{
		Method: cfg.Method.String(), Coding: coding.Coding, Features: featureNames(dim, system.Set(d)),
		Reduction: r, Rows: p.Rows.Len(), Seed: cfg.Seed,
	}}, nil
}

// withoutResponse puts the rows' numbers, under no name, in place of the
// responses. A coding needs one, and no row should be lost for a gap in it.
func withoutResponse(s *data.Set) *data.Set {
	own, numbers := *s, make([]float64, s.Rows)
	for i := range numbers {
		numbers[i] = float64(i)
	}
	own.Responses, own.Class = []data.Column{{Values: numbers}}, false
	return &own
}

// featureNames returns z1, z2, …, with more z's if a column that Transform keeps
// has one of those names.
func featureNames(dim int, s *data.Set) []string {
	for prefix := "z"; ; prefix += "z" {
		names := make([]string, dim)
		for k := range names {
			names[k] = prefix + strconv.Itoa(k+1)
		}
		if clash(names, s) == "" {
			return names
		}
	}
}

// clash returns a name that a response or the treatment of s has too, or "".
func clash(names []string, s *data.Set) string {
	for _, c := range s.Columns()[len(s.Predictors):] {
		if slices.Contains(names, c.Name) {
			return c.Name
		}
	}
	return ""
}
