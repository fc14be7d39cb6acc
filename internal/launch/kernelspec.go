// Package launch joins stonotes to Jupyter: it registers the kernel and starts
// JupyterLab.
package launch

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/stonotes/stonotes/internal/atomicfile"
)

// KernelName is what Jupyter and notebooks call the kernel.
const KernelName = "stonotes"

// specFile is the file by which Jupyter recognizes a kernel's folder.
const specFile = "kernel.json"

//go:embed logo
var logos embed.FS

// kernelSpec is the content of specFile.
type kernelSpec struct {
	Argv          []string `json:"argv"`
	DisplayName   string   `json:"display_name"`
	Language      string   `json:"language"`
	InterruptMode string   `json:"interrupt_mode"`
}

// DataDir returns the folder in which Jupyter looks for the kernels of the
// Python environment at prefix or, if prefix is empty, for the user's own.
func DataDir(prefix string) (string, error) {
	if prefix != "" {
		return filepath.Abs(filepath.Join(prefix, "share", "jupyter"))
	}
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	base, below := os.Getenv("XDG_DATA_HOME"), ".local/share/jupyter"
	switch runtime.GOOS {
	case "darwin":
		base, below = "", "Library/Jupyter"
	case "windows":
		base, below = os.Getenv("APPDATA"), ".jupyter/data"
	}
	if base != "" {
		return filepath.Abs(filepath.Join(base, "jupyter"))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot tell where Jupyter keeps kernels (%w); set JUPYTER_DATA_DIR", err)
	}
	return filepath.Join(home, filepath.FromSlash(below)), nil
}

func specDir(dataDir string) string {
	return filepath.Join(dataDir, "kernels", KernelName)
}

// Install registers the running program as the kernel in a Jupyter data folder,
// and returns the kernel's folder there. A program that `go run` built does not
// last, so it is copied to that folder and the copy is registered.
func Install(dataDir string) (string, error) {
	dir := specDir(dataDir)
	executable, err := os.Executable()
	if err == nil && isTemporary(executable) {
		executable, err = keepCopy(executable, dir)
	}
	if err == nil {
		err = Register(dataDir, executable)
	}
	if err != nil {
		return "", fmt.Errorf("cannot register the kernel in %s: %w", dir, err)
	}
	return dir, nil
}

// Register describes executable, an absolute path, as the kernel in a Jupyter
// data folder.
func Register(dataDir, executable string) error {
	dir := specDir(dataDir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	pictures, err := fs.Sub(logos, "logo")
	if err != nil {
		return err
	}
	if _, err := copyMissing(dir, pictures); err != nil {
		return err
	}
	spec, err := json.MarshalIndent(kernelSpec{
		Argv:          []string{executable, "kernel", "{connection_file}"},
		DisplayName:   "Go (stonotes)",
		Language:      "go",
		InterruptMode: "message", // Windows has no signal to send
	}, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(dir, specFile), append(spec, '\n'))
}

// builtByGoRun matches a program in the go command's work folder or in its build cache.
var builtByGoRun = regexp.MustCompile(`/go-build\d+/b\d+/|/[0-9a-f]{64}-d/[^/]+$`)

func isTemporary(executable string) bool {
	return builtByGoRun.MatchString(filepath.ToSlash(executable))
}

// keepCopy copies executable into dir and returns the copy's path.
func keepCopy(executable, dir string) (string, error) {
	program, err := os.ReadFile(executable)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, filepath.Base(executable))
	// An equal copy is left alone, since Windows cannot replace a running program.
	if old, err := os.ReadFile(path); err != nil || !bytes.Equal(old, program) {
		if err := atomicfile.WriteBytes(path, program); err != nil {
			return "", fmt.Errorf("%w; if a stonotes kernel is running, shut it down first", err)
		}
	}
	return path, os.Chmod(path, 0o755)
}
