package export

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/stonotes/stonotes/internal/atomicfile"
	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/notebook"
)

// DefaultOutput returns the path of the program beside a notebook.
func DefaultOutput(path string) string {
	dir, name := filepath.Split(strings.TrimSuffix(path, filepath.Ext(path)))
	if name = strings.TrimLeft(name, "._-"); name == "" || strings.HasSuffix(name, "_test") {
		name += "-notebook" // go build would pass over the file
	}
	return dir + strings.TrimPrefix(name, "-") + ".go"
}

// File writes the program for the notebook at path to output. Unless force is
// set, it replaces only a file that it wrote and that nobody has changed.
func File(path, output string, force bool) (notes []string, err error) {
	nb, err := notebook.Read(path)
	if err != nil {
		return nil, err
	}
	if err := checkOutput(path, output, force); err != nil {
		return nil, err
	}
	source, notes, err := Program(nb, filepath.Base(path))
	if located, ok := errors.AsType[*cell.Error](err); ok {
		if code, caret := located.Place.Excerpt(); code != "" {
			err = fmt.Errorf("%w\n    %s\n    %s", err, code, caret)
		}
		err = fmt.Errorf("cannot export %s: %w", path, err)
	}
	if err != nil {
		return nil, err
	}
	return notes, atomicfile.WriteBytes(output, seal(source))
}

func checkOutput(path, output string, force bool) error {
	source, _ := os.Stat(path)
	target, err := os.Stat(output)
	switch {
	case err == nil && os.SameFile(source, target):
		return fmt.Errorf("%s is the notebook itself, which export never changes; name another output", output)
	case filepath.Ext(output) != ".go":
		return fmt.Errorf("cannot write a Go program as %s: end its name in .go", output)
	case err != nil || force || !target.Mode().IsRegular():
		return nil // writing says what is wrong, if anything
	}
	old, err := os.ReadFile(output)
	if err != nil {
		return err
	}
	if i := bytes.LastIndex(old, []byte(sealPrefix)); i < 0 || !bytes.Equal(seal(old[:i:i]), old) {
		return fmt.Errorf("%s has been edited, or was not written by export; name another file with -o, or replace it with --force", output)
	}
	return nil
}

const sealPrefix = "\n// stonotes export replaces this file only while it is unchanged: "

// seal ends a program with its checksum.
func seal(source []byte) []byte {
	sum := sha256.Sum256(source)
	return fmt.Appendf(source, "%s%x\n", sealPrefix, sum[:6])
}
