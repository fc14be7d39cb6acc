package eval_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stonotes/stonotes/internal/eval"
)

// notebook runs cells in a session of its own.
type notebook struct {
	*eval.Session
	t     *testing.T
	count int
	shown []any
	// onShow, if set, is called for each value shown.
	onShow func()
}

func newNotebook(t *testing.T) *notebook {
	t.Helper()
	nb := &notebook{t: t}
	s, err := eval.New(eval.Config{Show: func(v any) error {
		nb.shown = append(nb.shown, v)
		if nb.onShow != nil {
			nb.onShow()
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	nb.Session = s
	return nb
}

// outcome is all that came of running a cell.
type outcome struct {
	eval.Result
	stdout string
	err    *eval.Error
}

func (nb *notebook) runUntil(ctx context.Context, code string) (out outcome) {
	nb.t.Helper()
	nb.count++
	out.stdout = capture(nb.t, &os.Stdout, func() {
		var err error
		out.Result, err = nb.Run(ctx, eval.Cell{Count: nb.count, Code: code})
		if err != nil && !errors.As(err, &out.err) {
			nb.t.Fatalf("the error is a %T: %v", err, err)
		}
	})
	return out
}

func (nb *notebook) run(code string) outcome {
	nb.t.Helper()
	return nb.runUntil(context.Background(), code)
}

// mustRun runs cells that must succeed, and returns what they print.
func (nb *notebook) mustRun(cells ...string) (stdout string) {
	nb.t.Helper()
	for _, code := range cells {
		out := nb.run(code)
		if out.err != nil {
			nb.t.Fatalf("cell %d failed: %v", nb.count, out.err)
		}
		stdout += out.stdout
	}
	return stdout
}

// capture returns what f writes to a standard stream.
func capture(t *testing.T, stream **os.File, f func()) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stream"))
	if err != nil {
		t.Fatal(err)
	}
	saved := *stream
	*stream = file
	defer func() {
		*stream = saved
		_ = file.Close()
	}()
	f()
	text, err := io.ReadAll(io.NewSectionReader(file, 0, 1<<30))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
