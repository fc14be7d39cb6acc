package baseline

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/kernelnet"
	"github.com/stonotes/stonotes/stonet/internal/system"
	"github.com/stonotes/stonotes/stonet/kstonet"
)

// KernelRidgeConfig controls KernelRidge. The zero value is valid. Fields without a
// comment mean what they do in kstonet.Config.
type KernelRidgeConfig struct {
	Gamma   float64 // 0 takes the γ of least leave-one-out error
	Ridge   float64 // λ; 0 takes that of least leave-one-out error
	Scaling kstonet.Scaling
	Missing stonet.Missing
	Seed    uint64 // picks the 1,500 rows to tune on, if there are more
	Workers int
}

// KernelRidge fits f(x) = b + Σₖ αₖ exp(−γ‖x − xₖ‖²) by minimizing
//
//	Σₖ (yₖ − f(xₖ))² + λ‖f‖²,
//
// with each term times its row's weight. Classes are coded ±1, and their
// probabilities are a softmax whose temperature is fitted to the leave-one-out
// outputs. Intervals have one width, from the leave-one-out error. A group, or a row
// with its copies, is left out whole. It needs 16 bytes for each pair of rows.
func KernelRidge(ctx context.Context, d *stonet.Data, cfg KernelRidgeConfig) (*kstonet.Model, error) {
	r := kernelRequest(d, cfg.Gamma, cfg.Scaling, cfg.Missing, cfg.Seed, cfg.Workers)
	r.Ridge = cfg.Ridge
	return sealKernel(kernelnet.Ridge(ctx, r))
}

// KernelNetworkConfig controls KernelNetwork. The zero value is valid. Fields
// without a comment mean what they do in kstonet.Config.
type KernelNetworkConfig struct {
	Hidden        []int
	Gamma         float64         // 0 means one over the total variance of the scaled inputs
	Scaling       kstonet.Scaling // zero is StandardScaling
	Penalty       stonet.Penalty  // zero tunes a Lasso on held-out rows; any other gives one run on all rows
	Activation    stonet.Activation
	Missing       stonet.Missing
	Epochs, Batch int     // as in stonet.Config
	Rate          float64 // at the start of a run; 0 means one over the rows, up to 0.02
	Monitor       *stonet.Data
	Seed          uint64
	Workers       int
}

// KernelNetwork fits the kernel neural network, the "KNN" of Sun and Liang (2022):
// DNN on the standardized kernel values between a row and every training row. It has
// the shape of a K-StoNet, but is trained by back-propagation and imputes nothing.
func KernelNetwork(ctx context.Context, d *stonet.Data, cfg KernelNetworkConfig) (*kstonet.Model, error) {
	r := kernelRequest(d, cfg.Gamma, cfg.Scaling, cfg.Missing, cfg.Seed, cfg.Workers)
	r.Hidden, r.Activation = cfg.Hidden, engine.Activation(cfg.Activation.String())
	r.Epochs, r.Batch, r.Rate = cfg.Epochs, cfg.Batch, cfg.Rate
	r.Lambda, r.Prior = system.Penalty(cfg.Penalty).Parts()
	if cfg.Monitor != nil {
		r.Monitor = system.Set(cfg.Monitor)
	}
	return sealKernel(kernelnet.Network(ctx, r))
}

func kernelRequest(d *stonet.Data, gamma float64, s kstonet.Scaling, missing stonet.Missing, seed uint64, workers int) kernelnet.Request {
	return kernelnet.Request{Data: system.Set(d), Workers: workers, Settings: kernelnet.Settings{
		Gamma: gamma, Scaling: kernelnet.Scaling(s.String()), Activation: engine.Tanh, Missing: data.Policy(missing.String()), Seed: seed,
	}}
}

func sealKernel(m *kernelnet.Model, err error) (*kstonet.Model, error) {
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	return (*kstonet.Model)(kernelnet.Seal(m)), nil
}
