package worker

import (
	"bytes"
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
	"time"
)

// input asks the user questions on the running cell's behalf: those of
// display.Input, and one whenever the cell waits to read os.Stdin.
type input struct {
	parent *link
	asking sync.Mutex // one question at a time

	mu      sync.Mutex
	cell    context.Context // nil between cells
	asked   int
	answers chan answer // for question number asked

	stdin pipe // its reading end is the cells' os.Stdin
}

// replaceStdin gives the cells a new os.Stdin, and those reading the old one its end.
func (in *input) replaceStdin() error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	old := in.stdin.w
	in.stdin, os.Stdin = pipe{r, w}, r
	closeAll(old)
	return nil
}

// open allows questions until ctx is canceled or end is called.
func (in *input) open(ctx context.Context) (end func()) {
	ctx, cancel := context.WithCancel(ctx)
	in.mu.Lock()
	in.cell = ctx
	in.mu.Unlock()
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		in.feedStdin(ctx)
	}()
	return func() {
		cancel()
		in.mu.Lock()
		in.cell = nil
		in.mu.Unlock()
		<-watched
	}
}

func (in *input) ask(prompt string, password bool) (string, error) {
	in.asking.Lock()
	defer in.asking.Unlock()

	// Sending under the lock keeps the question ahead of its cell's reply.
	in.mu.Lock()
	cell, answers := in.cell, make(chan answer, 1)
	in.asked++
	in.answers = answers
	err := errors.New("no cell is running")
	if cell != nil {
		err = in.parent.send(message{Question: &question{ID: in.asked, Prompt: prompt, Password: password}})
	}
	in.mu.Unlock()
	if err != nil {
		return "", err
	}

	select {
	case <-cell.Done():
		return "", cell.Err()
	case a := <-answers:
		if a.Failure != "" {
			return "", errors.New(a.Failure)
		}
		return a.Text, nil
	}
}

func (in *input) receive(a answer) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if a.ID == in.asked {
		in.answers <- a
	}
}

const stdinPoll = 25 * time.Millisecond

// feedStdin turns each wait on os.Stdin into a question.
func (in *input) feedStdin(ctx context.Context) {
	for awaitReader(ctx, in.stdin.r) {
		line, err := in.ask("", false)
		if err != nil {
			_ = in.replaceStdin() // if that fails, Stop still ends the cell
			continue
		}
		taken := make(chan struct{})
		go func(stdin pipe) {
			defer close(taken)
			if _, err := stdin.w.WriteString(line + "\n"); err == nil {
				stdin.awaitEmpty(ctx)
			}
		}(in.stdin)
		select {
		case <-taken:
		case <-ctx.Done():
		}
	}
}

// awaitReader waits until a goroutine is blocked in reading stdin, and reports
// false if ctx ends first.
//
// No system reports a blocked reader, but an os.File lets in one reader at a
// time: a probe that has to queue has found one.
func awaitReader(ctx context.Context, stdin *os.File) bool {
	tick := time.NewTicker(stdinPoll)
	defer tick.Stop()
	passed := make(chan struct{}, 1)
	passed <- struct{}{}
	for {
		select {
		case <-ctx.Done():
			return false
		case <-tick.C:
		}
		select {
		case <-passed:
			go probeStdin(stdin, passed)
		default:
			if probeIsQueued() {
				return true
			}
		}
	}
}

func probeStdin(stdin *os.File, passed chan<- struct{}) {
	if raw, err := stdin.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool { return true }) // a closed file has no reader either
	}
	passed <- struct{}{}
}

// probeIsQueued tells a probe that waits for the file from one that a busy
// machine has not yet run.
func probeIsQueued() bool {
	stacks := make([]byte, 1<<20)
	for stack := range bytes.SplitSeq(stacks[:runtime.Stack(stacks, true)], []byte("\n\n")) {
		if bytes.Contains(stack, []byte(" [semacquire")) && bytes.Contains(stack, []byte("worker.probeStdin(")) {
			return true
		}
	}
	return false
}
