package script

import (
	"context"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/plot"
)

func TestFailureEndsTheRun(t *testing.T) {
	var none []int
	for want, cell := range map[string]func(){
		"cell 2: no data": func() { Check(errors.New("no data")) },
		"cell 2: panic: runtime error: index out of range": func() { _ = none[0] },
	} {
		var ctx context.Context
		err := run(&ctx, "", []func(){func() {}, cell, func() { t.Error("a cell ran after the failure") }})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestInterruptReachesTheCell(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	if err := await(ctx, func() { stop(); Check(ctx.Err()) }); !errors.Is(err, errInterrupted) {
		t.Errorf("got %v", err)
	}
}

func TestPicturesAreSaved(t *testing.T) {
	var ctx context.Context
	dir := filepath.Join(t.TempDir(), "charts")
	if err := run(&ctx, dir, []func(){func() { Result(plot.New()) }}); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(filepath.Join(dir, "picture-01.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if _, err := png.Decode(file); err != nil {
		t.Error(err)
	}
}
