package causal

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/rival"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

var baselines = map[Method]func(context.Context, rival.Sample, rival.Config) (rival.Estimator, error){
	DSE: rival.DSE, ARBE: rival.ARBE, LassoAIPW: rival.LassoAIPW, TMLELasso: rival.TMLELasso,
	TMLEEnsemble: rival.TMLEEnsemble, XLearner: rival.XLearner, Dragonnet: rival.Dragonnet,
}

func (r *record) fitBaseline(ctx context.Context, s *sample.Sample) error {
	rows, err := r.baselineRows(s)
	if err != nil {
		return err
	}
	if r.baseline, err = baselines[r.Config.Method](ctx, rows, rival.Config{Seed: r.Config.Seed, Workers: r.Config.workers(), Clip: r.Config.Clip}); err != nil {
		return err
	}
	return r.judgeByBaseline(ctx, s)
}

func (r *record) judgeByBaseline(ctx context.Context, s *sample.Sample) error {
	rows, err := r.baselineRows(s)
	if err != nil {
		return err
	}
	result, err := r.baseline.Estimate(ctx, rows)
	if err != nil {
		return err
	}
	values := aipw.TwoArms(result.Propensity, result.Mu0, result.Mu1)
	if r.Config.Method == LassoAIPW {
		r.conclude(s, []aipw.Values{values})
		return nil
	}
	if r.Table.Values, r.Own = values, (&ownEstimate{Value: result.Estimate}); !math.IsNaN(result.SE) {
		r.Own.SE = &result.SE
	}
	if result.Scores != nil {
		r.Table.Scores = [][]float64{result.Scores}
	}
	if result.Weights == nil {
		result.Weights = r.Table.Inverses(sample.Treated)
	}
	r.diagnose(s, result.Weights)
	return nil
}

func (r *record) baselineRows(s *sample.Sample) (rival.Sample, error) {
	switch {
	case len(s.Arms.Labels) > 2:
		return rival.Sample{}, fmt.Errorf("%s compares two arms, and %q has %d; keep the rows of two, or use a StoNet", r.Config.Method, s.Arms.Name, len(s.Arms.Labels))
	case s.Rows.Weights != nil || s.Groups != nil:
		return rival.Sample{}, fmt.Errorf("%s takes no weights or groups; leave them out of the data, or use a StoNet", r.Config.Method)
	}
	rows := rival.Sample{X: mat.NewDense(s.Len(), s.Rows.X.Cols, nil), Treated: make([]bool, s.Len()), Y: s.Y, Binary: s.Rows.Class}
	for i, arm := range s.Arm {
		rows.Treated[i] = arm == sample.Treated
		for k, v := range s.Rows.X.Row(i) {
			rows.X.Set(i, k, float64(v))
		}
	}
	return rows, nil
}
