package eval_test

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stonotes/stonotes/internal/eval"
)

// stop runs a cell, and stops it a moment after it shows a value.
func (nb *notebook) stop(code string) outcome {
	nb.t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	nb.onShow = func() { time.AfterFunc(20*time.Millisecond, stop) }
	out := nb.runUntil(ctx, code)
	nb.onShow = nil
	if out.err == nil || out.err.Name != eval.Interrupted {
		nb.t.Fatalf("the stopped cell gave the error %v", out.err)
	}
	return out
}

func TestStopUnwinds(t *testing.T) {
	nb := newNotebook(t)
	nb.mustRun(`
		import ("context"; "sync"; "gonum.org/v1/gonum/optimize")
		func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }
		func wait() (int, error) { <-ctx.Done(); return 0, ctx.Err() }`)
	for name, code := range map[string]string{
		"loop":          `for {}`,
		"goto":          `again: goto again`,
		"recursion":     `fib(100)`,
		"receive":       `_ = <-make(chan int)`,
		"send":          `make(chan int) <- 1`,
		"range":         `for range make(chan int) {}`,
		"select":        `select {}`,
		"sleep":         `time.Sleep(time.Hour)`,
		"group":         `var wg sync.WaitGroup; wg.Go(func() { for {} }); wg.Wait()`,
		"mutex":         `var mu sync.Mutex; mu.Lock(); mu.Lock()`,
		"recover":       `for { func() { defer func() { recover() }(); for {} }() }`,
		"deferred loop": `defer func() { for {} }(); for {}`,
		"callback":      `slices.SortFunc([]int{1, 2}, func(a, b int) int { for {} })`,
		"optimizer":     `optimize.Minimize(optimize.Problem{Func: func([]float64) float64 { for {} }}, []float64{0}, nil, nil)`,
		"replicates":    `stonet.Replicate(ctx, stonet.ReplicateConfig{Workers: 4}, func(context.Context, uint64) (map[string]float64, error) { for {} })`,
		"context":       `must(wait())`,
	} {
		t.Run(name, func(t *testing.T) {
			nb.t = t
			if nb.stop("kept, unwound := 7, make(chan bool, 1)\ndefer func() { close(unwound) }()\nshow(0)\n" + code + "\nkept = 0").err.Abandoned {
				t.Error("the cell was abandoned")
			}
			if got := nb.mustRun("<-unwound\nfmt.Print(kept)"); got != "7" {
				t.Errorf("kept is %s", got)
			}
		})
	}
}

func TestStopShowsWhere(t *testing.T) {
	nb := newNotebook(t)
	nb.mustRun("func spin() {\nfor i := 0; ; {\nif i++; i == 1 { show(0) }\n}\n}")
	out := nb.stop("\nspin()")
	if trace := strings.Join(out.err.Trace, "\n"); !regexp.MustCompile(`(?s)^In\[2\], line 2.*In\[1\], line 3, in spin`).MatchString(trace) {
		t.Errorf("the trace is\n%s", trace)
	}
}

func TestStoppedCellTakesNothingLater(t *testing.T) {
	nb := newNotebook(t)
	nb.stop("ch, over := make(chan int, 1), make(chan int)\ndefer close(over)\nshow(0)\n<-ch")
	if got := nb.mustRun("<-over\nch <- 1\ntime.Sleep(10 * time.Millisecond)\nfmt.Print(len(ch))"); got != "1" {
		t.Errorf("the channel holds %s values", got)
	}
}

func TestStopAbandonsABlockedCompiledCall(t *testing.T) {
	nb := newNotebook(t)
	nb.mustRun("import \"io\"\nr, w := io.Pipe()\nn, over := 1, make(chan int)")
	// The first write ends only once ReadAll is reading.
	out := nb.stop("defer close(over)\ngo func() { w.Write([]byte{0}); show(0) }()\nio.ReadAll(r)\nn = 2")
	if !out.err.Abandoned {
		t.Error("the error does not say that the call runs on")
	}
	if got := nb.mustRun("w.Close()\n<-over\nfmt.Print(n)"); got != "1" {
		t.Errorf("the stopped cell went on: n is %s", got)
	}
}

func TestGoroutinesOutliveTheirCell(t *testing.T) {
	nb := newNotebook(t)
	nb.mustRun("in, out := make(chan int), make(chan int)\ngo func() { for n := range in { out <- 6 / n } }()")
	nb.stop("show(0)\nfor {}")
	if got := nb.mustRun("in <- 2\nfmt.Print(<-out)"); got != "3" {
		t.Errorf("the goroutine answered %s", got)
	}
	report := capture(t, &os.Stderr, func() {
		nb.mustRun(`
			import "os"
			in <- 0
			for must(os.Stderr.Stat()).Size() == 0 { time.Sleep(time.Millisecond) }`)
	})
	if !strings.Contains(report, "integer divide by zero\nIn[1], line 2") {
		t.Errorf("the late panic was reported as %q", report)
	}
}

func TestCloseEndsGoroutines(t *testing.T) {
	nb, ended := newNotebook(t), make(chan struct{})
	nb.onShow = func() { close(ended) }
	nb.mustRun("started := make(chan int)\ngo func() { defer show(0); close(started); for {} }()\n<-started;")
	nb.Close()
	<-ended
}
