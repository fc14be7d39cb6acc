// Package peer installs and runs the Python programs that the benchmarks
// compare stonotes with.
package peer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Env is a Python environment, given as conda-forge package specifications.
type Env []string

// The environments that several benchmarks share.
var (
	PyTorch     = Env{"python", "pytorch-cpu"}
	ScikitLearn = Env{"python", "scikit-learn", "pandas"}
)

// pythonVariable names an interpreter to use in place of any environment.
const pythonVariable = "STONOTES_BENCH_PYTHON"

// Command returns a command that runs the Python source on one thread with the
// given arguments. The first use of an environment installs it in the user's
// cache folder.
func (e Env) Command(ctx context.Context, source string, args ...string) (*exec.Cmd, error) {
	python, err := e.python(ctx)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, python, append([]string{"-c", source}, args...)...)
	cmd.Env = oneThread(os.Environ())
	cmd.Stderr = os.Stderr
	return cmd, nil
}

// oneThread limits the numerical libraries to one thread, and drops the
// settings that would hold OpenBLAS to slower kernels than it can run.
func oneThread(environ []string) []string {
	environ = slices.DeleteFunc(environ, func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_")
	})
	return append(environ, "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
}

func (e Env) python(ctx context.Context) (string, error) {
	if python := os.Getenv(pythonVariable); python != "" {
		return python, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder for the peers (or set %s): %w", pythonVariable, err)
	}
	digest := sha256.Sum256([]byte(strings.Join(e, "\n")))
	prefix := filepath.Join(cache, "stonotes", "bench", fmt.Sprintf("%x", digest[:6]))
	if err := e.install(ctx, prefix); err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		return filepath.Join(prefix, "python.exe"), nil
	}
	return filepath.Join(prefix, "bin", "python"), nil
}

// install creates the environment unless it is there. The list of packages is
// written last, so an interrupted installation is started again.
func (e Env) install(ctx context.Context, prefix string) error {
	list := filepath.Join(prefix, "stonotes-packages.txt")
	if _, err := os.Stat(list); err == nil {
		return nil
	}
	tool, err := findConda()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	names := strings.Join(e, ", ")
	fmt.Fprintf(os.Stderr, "Installing %s from conda-forge into %s\n", names, prefix)
	args := append([]string{"create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}, e...)
	if out, err := exec.CommandContext(ctx, tool, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("installing %s: %w\n%s", names, err, out)
	}
	return os.WriteFile(list, []byte(strings.Join(e, "\n")+"\n"), 0o644)
}

func findConda() (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the peers come from conda-forge: install micromamba, mamba or conda, or set " +
		pythonVariable + " to a Python that has them")
}
