package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stonotes/stonotes/internal/progress"
)

// screen returns what a terminal shows after it has received s.
func screen(s string) string {
	var shown []string
	for line := range strings.SplitSeq(s, "\n") {
		var cells []rune
		for pass := range strings.SplitSeq(line, "\r") {
			over := []rune(pass)
			cells = append(over, cells[min(len(over), len(cells)):]...)
		}
		shown = append(shown, strings.TrimRight(string(cells), " "))
	}
	return strings.Join(shown, "\n")
}

func fitting(done int64) progress.Update {
	return progress.Update{Task: "Fitting", Stage: strings.Repeat("a long stage ", 9), Done: done, Total: 10}
}

func TestBarLeavesOutputWhole(t *testing.T) {
	const width = 60
	var received strings.Builder
	c := newConsole(nil, &received, &received, func() int { return width })
	c.Report(fitting(4))
	if got := screen(received.String()); !strings.HasPrefix(got, "Fitting") || !strings.Contains(got, "40%") || len([]rune(got)) >= width {
		t.Errorf("the bar is %q", got)
	}
	fmt.Fprint(c.Stdout, "half ")
	c.Report(fitting(5))
	fmt.Fprint(c.Stderr, "a line\n")
	c.Report(progress.Update{Task: "Reading"})
	c.Report(progress.Update{Finished: true})
	fmt.Fprint(c.Stdout, "end")
	if got, want := screen(received.String()), "half a line\nend"; got != want {
		t.Errorf("the terminal shows %q, want %q", got, want)
	}
}

func TestLogGetsFewPlainLines(t *testing.T) {
	var stdout, stderr strings.Builder
	c := newConsole(nil, &stdout, &stderr, func() int { return 0 })
	c.logged = time.Time{}
	c.Report(progress.Update{Task: "Fitting", Stage: "refit", Done: 1, Total: 4})
	c.logged = time.Now().Add(time.Hour)
	c.Report(fitting(5))
	if stdout.Len() > 0 || stderr.String() != "Fitting, refit: 25%\n" {
		t.Errorf("standard output has %q and standard error %q", stdout.String(), stderr.String())
	}
}

func TestAsk(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = r.Close(), w.Close() }()
	c := newConsole(r, io.Discard, io.Discard, func() int { return 0 })
	fmt.Fprint(w, "one\r\ntwo\n")
	for _, want := range []string{"one", "two"} {
		if got, err := c.Ask(t.Context(), "? ", want == "two"); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Ask(ctx, "? ", false); !errors.Is(err, context.Canceled) {
		t.Errorf("a canceled question gave %v", err)
	}
}
