package modular_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/modular"
)

// The reference works in the user's units, and reads the two linear maps off the
// model's predictions. The posterior's precision is I/s₁ + D/s₃ + wwᵀ/s₂, where D
// marks the measured cells.
func TestTheImputedLayerMatchesItsGaussianPosterior(t *testing.T) {
	t.Parallel()
	train, cfg := draw(300, 1, linear), exact()
	cfg.Epochs = 30
	cfg.Variances = modular.Variances{Latent: 0.45, Measurement: 0.05, Response: 0.05}
	m := must(modular.Fit(t.Context(), train.data(), cfg))
	_, yVariance := stat.PopMeanVariance(mat.Col(nil, 0, train.y), nil)
	s2 := cfg.Variances.Response * yVariance

	const rows, draws = 12, 1600
	fresh := draw(rows, 2, linear).blank(2, z1).blank(3, z2)
	fresh.y.Set(5, 0, math.NaN())
	withoutY := modular.ImputeConfig{IgnoreResponse: true}
	prior := must(m.Impute(t.Context(), fresh.blank(1, z1, z2).data(), withoutY)).Mean()
	var design, line mat.Dense
	design.Augment(prior, mat.NewDense(rows, 1, []float64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}))
	if err := line.Solve(&design, mat.NewVecDense(rows, must(m.PredictFromX(t.Context(), fresh.data())).Values())); err != nil {
		t.Fatal(err)
	}
	w, b := mat.NewVecDense(2, mat.Col(nil, 0, &line)[:2]), line.At(2, 0)

	for _, how := range []modular.ImputeConfig{withoutY, {Draws: draws}} {
		im := must(m.Impute(t.Context(), fresh.data(), how))
		for i := range rows {
			precision, pull := mat.NewDense(2, 2, nil), mat.NewVecDense(2, nil)
			for j := range 2 {
				_, zVariance := stat.PopMeanVariance(mat.Col(nil, z1+j, train.x), nil)
				s1, s3 := cfg.Variances.Latent*zVariance, cfg.Variances.Measurement*zVariance
				precision.Set(j, j, 1/s1)
				pull.SetVec(j, prior.At(i, j)/s1)
				if z := fresh.x.At(i, z1+j); !math.IsNaN(z) {
					precision.Set(j, j, 1/s1+1/s3)
					pull.SetVec(j, prior.At(i, j)/s1+z/s3)
				}
			}
			tolerance := 1e-9 // in posterior standard deviations
			if y := fresh.y.At(i, 0); !how.IgnoreResponse && !math.IsNaN(y) {
				precision.RankOne(precision, 1/s2, w, w)
				pull.AddScaledVec(pull, (y-b)/s2, w)
				tolerance = 4 / math.Sqrt(draws)
			}
			var covariance mat.Dense
			if err := covariance.Inverse(precision); err != nil {
				t.Fatal(err)
			}
			for j := range 2 {
				sd := math.Sqrt(covariance.At(j, j))
				near(t, "mean", im.Mean().At(i, j), mat.Dot(covariance.RowView(j), pull), tolerance*sd)
				near(t, "standard deviation", im.SD().At(i, j), sd, tolerance*sd)
			}
		}
	}
}

func TestImputeNeedsNoResponseAndIgnoresWorkers(t *testing.T) {
	t.Parallel()
	rows := draw(300, 1, linear)
	m := must(modular.Fit(t.Context(), rows.data(), rough()))
	impute := func(d *stonet.Data, cfg modular.ImputeConfig) *mat.Dense {
		return must(m.Impute(t.Context(), d, cfg)).Mean()
	}
	if !mat.Equal(impute(must(stonet.NewData(rows.x, nil, rows.DataConfig)), modular.ImputeConfig{}), impute(rows.data(), modular.ImputeConfig{IgnoreResponse: true})) {
		t.Error("an ignored response differs from an absent one")
	}
	if !mat.Equal(impute(rows.data(), modular.ImputeConfig{Draws: 3, Workers: 1}), impute(rows.data(), modular.ImputeConfig{Draws: 3, Workers: 4})) {
		t.Error("the number of workers changes the imputation")
	}
	wantError(t, errorOf(m.Impute(t.Context(), rows.data(), modular.ImputeConfig{Draws: 1})), "Draws")
}
