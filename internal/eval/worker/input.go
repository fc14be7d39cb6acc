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

	stdin, typed *os.File // the two ends of the cells' os.Stdin
}

// replaceStdin gives the cells a new os.Stdin, and those reading the old one its end.
func (in *input) replaceStdin() error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	old := in.typed
	in.stdin, in.typed, os.Stdin = r, w, r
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
	for {
		read := in.awaitReader(ctx)
		if read == nil {
			return
		}
		line, err := in.ask("", false)
		if err != nil {
			_ = in.replaceStdin() // if that fails, Stop still ends the cell
			continue
		}
		go func(typed *os.File) { _, _ = typed.WriteString(line + "\n") }(in.typed) // a long line outlasts this read
		select {
		case <-read:
		case <-ctx.Done():
		}
	}
}

// awaitReader waits until a goroutine is blocked in reading os.Stdin, and returns
// a channel that is closed when that read ends. It returns nil if ctx ends first.
//
// No system reports a blocked reader, but an os.File lets in one reader at a
// time: a probe that has to queue has found one.
func (in *input) awaitReader(ctx context.Context) <-chan struct{} {
	tick := time.NewTicker(stdinPoll)
	defer tick.Stop()
	var passed chan struct{}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-tick.C:
		}
		if passed != nil {
			select {
			case <-passed:
			default:
				if probeIsQueued() {
					return passed
				}
				continue
			}
		}
		passed = make(chan struct{})
		go probeStdin(in.stdin, passed)
	}
}

func probeStdin(stdin *os.File, passed chan<- struct{}) {
	defer close(passed)
	if raw, err := stdin.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool { return true }) // a closed file has no reader either
	}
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
