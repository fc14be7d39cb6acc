package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// Registration is one description of the kernel that Jupyter can find.
type Registration struct {
	Dir        string // the kernel's folder
	Prefix     string // the Python environment that holds it; empty for the user's own
	Executable string // what Jupyter would start
	Err        error  // why the description cannot be read
}

// Registrations returns the kernel's descriptions in the order that Jupyter
// looks for them, after that of the Python environment at prefix, if any.
func Registrations(ctx context.Context, prefix string) []Registration {
	var found []Registration
	for _, dataDir := range dataDirs(ctx, prefix) {
		r := Registration{Dir: specDir(dataDir)}
		content, err := os.ReadFile(filepath.Join(r.Dir, specFile))
		if os.IsNotExist(err) || slices.ContainsFunc(found, func(f Registration) bool { return f.Dir == r.Dir }) {
			continue
		}
		if user, _ := DataDir(""); dataDir != user {
			r.Prefix = filepath.Dir(filepath.Dir(dataDir))
		}
		var spec kernelSpec
		if err == nil {
			err = json.Unmarshal(content, &spec)
		}
		switch {
		case err != nil:
			r.Err = err
		case len(spec.Argv) == 0:
			r.Err = fmt.Errorf("%s names no program", specFile)
		default:
			r.Executable = spec.Argv[0]
		}
		found = append(found, r)
	}
	return found
}

// dataDirs asks Jupyter where it looks. With no Jupyter on PATH it gives the documented places.
func dataDirs(ctx context.Context, prefix string) []string {
	var dirs []string
	add := func(prefix string) {
		if dir, err := DataDir(prefix); err == nil {
			dirs = append(dirs, dir)
		}
	}
	if prefix != "" {
		add(prefix)
	}
	var paths struct{ Data []string }
	if out, err := exec.CommandContext(ctx, "jupyter", "--paths", "--json").Output(); err == nil && json.Unmarshal(out, &paths) == nil {
		return append(dirs, paths.Data...)
	}
	dirs = append(dirs, filepath.SplitList(os.Getenv("JUPYTER_PATH"))...)
	add("")
	if runtime.GOOS != "windows" {
		add("/usr/local")
		add("/usr")
	}
	return dirs
}
