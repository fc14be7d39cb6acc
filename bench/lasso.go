package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/pyenv"
	"github.com/stonotes/stonotes/stonet"
)

func init() {
	register(40, row{
		name: "lasso/path", work: "Linear Lasso path, 10,000 × 2,000, 100 penalties", peer: "glmnet",
		target: 1, rounds: 3, loss: "mean objective", agrees: within(1e-4), oneThread: true, prepare: prepareLasso,
	})
}

// prepareLasso uses Figure 3's sample. The penalties fall from where the first
// input enters to a hundredth of that.
func prepareLasso(ctx context.Context, p *peers) (ours, theirs contender, err error) {
	rows, err := figure3.sample(ctx)
	if err != nil {
		return nil, nil, err
	}
	top := rows.LargestCovariance()
	penalties := narrowed(mat.NewDense(1, 100, floats.LogSpan(make([]float64, 100), top, top/100)))
	d, err := stonet.NewData(widened(rows.X), widened(rows.Y), stonet.DataConfig{})
	if err != nil {
		return nil, nil, err
	}
	monitor, err := d.Subset([]int{0}) // without one, FitPath would fit a second path for the held-out error
	if err != nil {
		return nil, nil, err
	}
	ours = func(ctx context.Context, t *turn) (float64, error) {
		t.start()
		path, err := stonet.FitPath(ctx, d, stonet.PathConfig{Linear: true, Lambda: widened(penalties).RawRowView(0), Monitor: monitor, Workers: t.threads})
		t.stop(1)
		if err != nil {
			return 0, err
		}
		sum := 0.0
		for l, lambda := range path.Lambda {
			sum += path.Train[l]/2 + lambda*floats.Norm(path.Mean[l], 1)
		}
		return sum / float64(len(path.Lambda)), nil
	}
	theirs, err = p.glmnet(ctx, rows.X, rows.Y, penalties)
	return ours, theirs, err
}

func (p *peers) glmnet(ctx context.Context, x, y, penalties vec.Matrix) (contender, error) {
	env, err := pyenv.Spec{Name: "glmnet", Packages: []string{"python", "r-glmnet"}, CondaOnly: true}.Provide(ctx, os.Stderr)
	if err != nil {
		return nil, err
	}
	files, err := p.store(arrays{"x": x, "y": y, "penalties": penalties})
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, env.Program("Rscript"), filepath.Join(p.dir, "peers", "glmnet.R"),
		strconv.Itoa(x.Rows), files["x"].Path, files["y"].Path, files["penalties"].Path)
	cmd.Env, cmd.Stderr = append(os.Environ(), env.Path(), "OPENBLAS_NUM_THREADS=1"), os.Stderr
	started, err := p.start(cmd)
	if err != nil {
		return nil, err
	}
	return started.contender(request{}), nil
}
