// Package baseline holds the methods that a StoNet is compared with. Each
// returns a *stonet.Model under its own name, so that it predicts, saves and
// plots in the same way. None imputes latent variables.
package baseline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/fit"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/stonet"
)

// DNNConfig controls DNN. The zero value is valid. Fields without a comment mean
// what they do in stonet.Config.
type DNNConfig struct {
	Hidden        []int          // nil means 32 and 16 units, or more for many outputs
	Penalty       stonet.Penalty // zero tunes a Lasso on held-out rows; any other gives one run on all rows
	Activation    stonet.Activation
	Missing       stonet.Missing
	Epochs, Batch int
	Rate          float64
	Monitor       *stonet.Data
	Checkpoint    string
	Seed          uint64
	Workers       int

	// EarlyStop holds out a fifth of the rows, and keeps the network of the epoch at
	// which it predicts them best. Epochs is then a limit, and a zero Penalty means none.
	EarlyStop bool
}

// DNN trains an ordinary network by back-propagation and proximal Adam: the
// StoNet's network and objective without its noise, tuned as stonet.Fit tunes a
// dense fit. Its intervals count the uncertainty of the last layer only.
func DNN(ctx context.Context, d *stonet.Data, cfg DNNConfig) (*stonet.Model, error) {
	r := request(d, cfg.Penalty, cfg.Missing, cfg.Seed, cfg.Workers)
	r.Hidden, r.Activation = cfg.Hidden, engine.Activation(cfg.Activation.String())
	r.Epochs, r.Batch, r.Rate, r.Checkpoint = cfg.Epochs, cfg.Batch, cfg.Rate, cfg.Checkpoint
	if cfg.Monitor != nil {
		r.Monitor = data.Open((*data.Handle)(cfg.Monitor))
	}
	if cfg.EarlyStop {
		return seal(fit.EarlyStopped(ctx, r))
	}
	return seal(fit.DNN(ctx, r))
}

// LassoConfig controls Lasso. The zero value is valid. Fields without a comment
// mean what they do in stonet.Config.
type LassoConfig struct {
	Penalty stonet.Penalty // zero takes the λ of least cross-validated error, among 60
	Folds   int            // 0 means 10
	OneSE   bool           // take the largest λ within one standard error of the least error instead
	Keep    []string
	Missing stonet.Missing
	Seed    uint64
	Workers int
}

// Lasso fits the linear Lasso of Tibshirani (1996), minimizing
//
//	‖y − b − Xw‖²/2n + λ‖w‖₁
//
// with X and y standardized, or for classes the mean cross-entropy plus the same
// penalty. Several responses are fitted one by one at a common λ. The weights
// are not refitted; Model.Coefficients gives them in the user's units.
func Lasso(ctx context.Context, d *stonet.Data, cfg LassoConfig) (*stonet.Model, error) {
	r := request(d, cfg.Penalty, cfg.Missing, cfg.Seed, cfg.Workers)
	r.Keep = cfg.Keep
	return seal(fit.Lasso(ctx, r, cmp.Or(cfg.Folds, 10), cfg.OneSE))
}

// RidgeConfig controls Ridge. The zero value is valid. Fields without a comment
// mean what they do in stonet.Config.
type RidgeConfig struct {
	Lambda  float64 // 0 takes the λ of least leave-one-out error; for none, use Lasso with NoPenalty
	Missing stonet.Missing
	Seed    uint64 // changes nothing, as no random numbers are drawn
	Workers int
}

// Ridge fits the ridge regression of Hoerl and Kennard (1970), minimizing
//
//	‖y − b − Xw‖²/2n + λ‖w‖²/2
//
// with X and y standardized. On a network's features it refits the last layer.
// Its intervals take their variance and quantile from the leave-one-out errors,
// which assume independent rows, so data with groups are refused, as are classes.
// With about as many inputs as rows, they can cover several points too little.
func Ridge(ctx context.Context, d *stonet.Data, cfg RidgeConfig) (*stonet.Model, error) {
	return seal(fit.Ridge(ctx, request(d, stonet.Penalty{}, cfg.Missing, cfg.Seed, cfg.Workers), cfg.Lambda))
}

func request(d *stonet.Data, p stonet.Penalty, missing stonet.Missing, seed uint64, workers int) fit.Request {
	r := fit.Request{Data: data.Open((*data.Handle)(d)), Workers: workers}
	r.Missing, r.Seed = data.Policy(missing.String()), seed
	r.Lambda, r.Prior = model.Penalty(p).Parts()
	return r
}

func seal(m *model.Model, err error) (*stonet.Model, error) {
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	return (*stonet.Model)(model.Seal(m)), nil
}
