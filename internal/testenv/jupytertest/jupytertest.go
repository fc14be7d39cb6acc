// Package jupytertest gives tests a real Jupyter that knows their kernel.
package jupytertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stonotes/stonotes/internal/launch"
	"github.com/stonotes/stonotes/internal/pyenv"
	"github.com/stonotes/stonotes/internal/testenv"
)

// tools is the user's JupyterLab together with what only tests need.
var tools = pyenv.Spec{
	Name:     "Jupyter for tests",
	Packages: []string{launch.LabRequirement, "ipykernel", "jupyter_kernel_test", "nbconvert", "papermill"},
}

// Jupyter is a Python environment with JupyterLab, jupyter_client, nbformat,
// ipykernel, jupyter_kernel_test, nbconvert and papermill. Its settings and
// kernels belong to one test.
type Jupyter struct {
	pyenv.Env
	DataDir   string   // where its kernels are registered
	ConfigDir string   // where it reads its configuration
	Settings  []string // environment variables, as NAME=value, that keep it apart from the user's Jupyter
}

// New returns a Jupyter with no Go kernel yet. The first call on a machine sets
// it up as `stonotes lab` does; if that fails, the test ends through testenv.Missing.
func New(t testing.TB) *Jupyter {
	t.Helper()
	env, err := tools.Provide(t.Context(), os.Stderr)
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	dir := t.TempDir()
	// Hide an optional checker of IRIs, which takes seconds to import at each start of Python.
	if err := os.WriteFile(filepath.Join(dir, "rfc3987_syntax.py"), []byte("raise ImportError\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	j := &Jupyter{Env: env, DataDir: filepath.Join(dir, "data"), ConfigDir: filepath.Join(dir, "config")}
	j.Settings = []string{
		env.Path(),
		"PYTHONNOUSERSITE=1",
		"PYTHONPATH=" + dir,
		"JUPYTER_PATH=",
		"JUPYTER_PREFER_ENV_PATH=0",
		"JUPYTER_DATA_DIR=" + j.DataDir,
		"JUPYTER_CONFIG_DIR=" + j.ConfigDir,
		"JUPYTER_RUNTIME_DIR=" + filepath.Join(dir, "runtime"),
		"IPYTHONDIR=" + filepath.Join(dir, "ipython"),
	}
	return j
}

// Register makes the kernel "stonotes" run `executable kernel CONNECTION_FILE`.
func (j *Jupyter) Register(t testing.TB, executable string) {
	t.Helper()
	if err := launch.Register(j.DataDir, executable); err != nil {
		t.Fatal(err)
	}
}

// Command returns a command that runs Python with the given arguments, such as
// "-m", "nbconvert". It is killed when the test ends.
func (j *Jupyter) Command(t testing.TB, args ...string) *exec.Cmd {
	cmd := j.Env.Command(t.Context(), args...)
	cmd.Env = append(cmd.Env, j.Settings...)
	return cmd
}
