// Package papermill adds to papermill the translator that it needs to write
// parameters as Go. It knows none for Go by itself.
package papermill

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/atomicfile"
	"github.com/stonotes/stonotes/internal/pyenv"
)

//go:embed stonotes_papermill.py
var translator string

const (
	moduleFile = "stonotes_papermill.py"
	infoDir    = "stonotes_papermill-1.dist-info"
)

// ErrNotFound reports that there is no papermill to add the translator to.
var ErrNotFound = errors.New("papermill was not found; install it, or activate the environment that has it")

// Site is the folder of Python packages that holds a papermill.
type Site string

// Find returns the site of the papermill in the Python environment at prefix
// or, if prefix is empty, of the one on PATH.
func Find(ctx context.Context, prefix string) (Site, error) {
	const script = `import importlib.util, pathlib
print(pathlib.Path(importlib.util.find_spec("papermill").origin).parent.parent)`
	for _, python := range pythons(prefix) {
		if out, err := exec.CommandContext(ctx, python, "-X", "utf8", "-c", script).Output(); err == nil {
			return Site(strings.TrimSpace(string(out))), nil
		}
	}
	return "", ErrNotFound
}

// pythons lists the interpreters that papermill may belong to, the likeliest first.
func pythons(prefix string) []string {
	if prefix != "" {
		return []string{pyenv.Env{Dir: prefix}.Python()}
	}
	command, err := exec.LookPath("papermill")
	if err == nil {
		command, err = filepath.EvalSymlinks(command) // pipx and uv link to an environment of its own
	}
	if err != nil {
		return nil
	}
	return []string{pyenv.Env{Dir: filepath.Dir(filepath.Dir(command))}.Python(), "python3", "python"}
}

// HasTranslator reports whether this version's translator is installed.
func (s Site) HasTranslator() bool {
	content, err := os.ReadFile(filepath.Join(string(s), moduleFile))
	return err == nil && string(content) == translator
}

// AddTranslator installs the translator as a Python package, which
// `pip uninstall stonotes-papermill` removes.
func (s Site) AddTranslator() error {
	files := map[string]string{
		moduleFile:                    translator,
		infoDir + "/METADATA":         "Metadata-Version: 2.1\nName: stonotes-papermill\nVersion: 1\n",
		infoDir + "/entry_points.txt": "[papermill.engine]\nstonotes = stonotes_papermill:Engine\n",
		infoDir + "/RECORD":           "",
	}
	// The entry point comes after the module, since papermill fails on one that it cannot load.
	names := slices.Sorted(maps.Keys(files))
	slices.Reverse(names)
	files[infoDir+"/RECORD"] = strings.Join(names, ",,\n") + ",,\n"

	err := os.MkdirAll(filepath.Join(string(s), infoDir), 0o755)
	for _, name := range names {
		if err == nil {
			err = atomicfile.WriteBytes(filepath.Join(string(s), filepath.FromSlash(name)), []byte(files[name]))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot add the Go translator to papermill: %w", err)
	}
	return nil
}
