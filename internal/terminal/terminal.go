// Package terminal shares a command's standard streams between its output, its
// questions and one line of progress.
package terminal

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/stonotes/stonotes/internal/progress"
)

// logInterval is the least time between two lines of progress in a file or a pipe.
const logInterval = 5 * time.Second

// Console is a command's three streams. It is safe for concurrent use.
type Console struct {
	Stdout, Stderr io.Writer // these move the progress line out of the way

	stdin  *os.File
	lines  *bufio.Reader
	status io.Writer  // the real standard error
	width  func() int // of the terminal behind status; 0 if there is none

	mu      sync.Mutex
	midLine bool                     // output has left a line unfinished
	bar     *progressbar.ProgressBar // nil if none is shown
	shown   progress.Update          // what bar stands for, without the count
	logged  time.Time
}

// New returns the console of this process.
func New() *Console {
	return newConsole(os.Stdin, os.Stdout, os.Stderr, func() int {
		width, _, err := term.GetSize(int(os.Stderr.Fd()))
		if err != nil || os.Getenv("TERM") == "dumb" {
			return 0
		}
		return width
	})
}

func newConsole(stdin *os.File, stdout, stderr io.Writer, width func() int) *Console {
	c := &Console{stdin: stdin, lines: bufio.NewReader(stdin), status: stderr, width: width, logged: time.Now()}
	c.Stdout, c.Stderr = &stream{c, stdout}, &stream{c, stderr}
	return c
}

type stream struct {
	console *Console
	w       io.Writer
}

func (s *stream) Write(p []byte) (int, error) {
	c := s.console
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if len(p) > 0 {
		c.midLine = p[len(p)-1] != '\n'
	}
	return s.w.Write(p)
}

// Report shows progress on standard error: a bar that redraws itself on a
// terminal, and elsewhere a plain line now and then.
func (c *Console) Report(u progress.Update) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch width := c.width(); {
	case u.Finished:
		c.dropBar()
	case width == 0:
		c.log(u)
	case !c.midLine: // a bar would overwrite the line
		c.draw(u, width)
	}
}

func (c *Console) log(u progress.Update) {
	if time.Since(c.logged) < logInterval {
		return
	}
	c.logged = time.Now()
	if u.Total > 0 {
		fmt.Fprintf(c.status, "%s: %d%%\n", describe(u), 100*u.Done/u.Total)
		return
	}
	fmt.Fprintln(c.status, describe(u))
}

func (c *Console) draw(u progress.Update, width int) {
	done := u.Done
	u.Done = 0
	if c.bar == nil || u != c.shown {
		c.dropBar()
		c.bar, c.shown = newBar(c.status, u, width), u
	}
	_ = c.bar.Set64(done)
}

// erase blanks the bar, unless output has taken its line.
func (c *Console) erase() {
	if c.bar != nil && !c.midLine {
		_ = c.bar.Clear()
	}
}

func (c *Console) dropBar() {
	c.erase()
	c.bar = nil
}

func newBar(w io.Writer, u progress.Update, width int) *progressbar.ProgressBar {
	// A line that wraps cannot be redrawn, so the words give way to the bar and its times.
	const barWidth, figures = 15, 27
	words := []rune(describe(u))
	words = words[:min(len(words), max(0, width-barWidth-figures))]
	total := u.Total
	if total == 0 {
		total = -1 // a spinner
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(string(words)),
		progressbar.OptionSetWidth(barWidth),
		progressbar.OptionSetSpinnerChangeInterval(0), // or it would draw from a goroutine of its own
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
}

func describe(u progress.Update) string {
	if u.Stage == "" {
		return u.Task
	}
	return u.Task + ", " + u.Stage
}

// Ask writes a prompt and reads a line of standard input, without showing what
// is typed if it is secret. Once ctx is canceled, the console takes no more questions.
func (c *Console) Ask(ctx context.Context, prompt string, secret bool) (string, error) {
	fmt.Fprint(c.Stderr, prompt)
	read := func() (string, error) { return c.lines.ReadString('\n') }
	fd := int(c.stdin.Fd())
	if state, err := term.GetState(fd); err == nil && secret {
		defer func() { _ = term.Restore(fd, state) }()
		defer fmt.Fprintln(c.Stderr)
		read = func() (string, error) {
			line, err := term.ReadPassword(fd)
			return string(line), err
		}
	}

	var (
		line string
		err  error
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		line, err = read()
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-done:
	}
	if line == "" && err != nil {
		return "", err
	}
	return strings.TrimRight(line, "\r\n"), nil
}
