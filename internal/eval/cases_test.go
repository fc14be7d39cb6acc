package eval_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// cellCase is an entry of testdata/cells.json.
type cellCase struct {
	Name           string
	Cells          []string
	Stdout         string // of all cells together
	CountTo        int    `json:"count_to"` // stdout is the lines 0 to CountTo-1
	Errors         []int  // the cells that must fail
	AnyStatus      []int  // the cells that may
	Interrupt      *int   // the cell to stop
	ResultContains string `json:"result_contains"`
}

func TestCases(t *testing.T) {
	t.Setenv("PATH", "") // no Go toolchain
	text, err := os.ReadFile("testdata/cells.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []cellCase
	if err := json.Unmarshal(text, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, c.run)
	}
}

func (c cellCase) run(t *testing.T) {
	nb := newNotebook(t)
	var stdout string
	var last outcome
	for i, code := range c.Cells {
		ctx, stop := context.WithCancel(context.Background())
		if c.Interrupt != nil && *c.Interrupt == i {
			code = "show(0)\n" + code
			nb.onShow = func() { time.AfterFunc(200*time.Millisecond, stop) }
		}
		last = nb.runUntil(ctx, code)
		stop()
		stdout += last.stdout
		if failed := last.err != nil; failed != slices.Contains(c.Errors, i) && !slices.Contains(c.AnyStatus, i) {
			t.Fatalf("cell %d gave the error %v", i, last.err)
		}
	}
	var want strings.Builder
	want.WriteString(c.Stdout)
	for i := range c.CountTo {
		fmt.Fprintln(&want, i)
	}
	if stdout != want.String() {
		t.Errorf("printed %.200q, want %.200q", stdout, want.String())
	}
	if got := fmt.Sprint(last.Values...); !strings.Contains(got, c.ResultContains) {
		t.Errorf("the result is %q, want %q", got, c.ResultContains)
	}
}
