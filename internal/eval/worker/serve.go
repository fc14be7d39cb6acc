package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/stonotes/stonotes/internal/magic"
	"github.com/stonotes/stonotes/kernel/display"
)

// Main serves the parent and exits, if this process was started as a worker.
// Otherwise it does nothing. Call it first in main, and in TestMain.
func Main() {
	encoded := os.Getenv(setupVariable)
	if encoded == "" {
		return
	}
	fmt.Fprintln(os.Stderr, "fatal error: worker:", serve(encoded))
	os.Exit(1)
}

// server is the child's side.
type server struct {
	parent  *link
	input   *input
	session *session
}

// serve returns only with an error.
func serve(encoded string) error {
	var s setup
	if err := json.Unmarshal([]byte(encoded), &s); err != nil {
		return fmt.Errorf("%s is for stonotes' own use; unset it: %w", setupVariable, err)
	}
	if err := os.Unsetenv(setupVariable); err != nil {
		return err
	}
	limitDamage()

	parent := &link{
		mark:     s.mark(),
		messages: adopt(s.Messages, "messages"),
		outputs:  [...]io.Writer{adopt(s.Stdout, "stdout"), adopt(s.Stderr, "stderr")},
	}
	srv := &server{parent: parent, input: &input{parent: parent}}
	jobs := make(chan job, 1)
	go srv.listen(os.Stdin, jobs)
	if err := srv.input.replaceStdin(); err != nil {
		return err
	}
	display.Connect(frontend{srv})
	var err error
	if srv.session, err = newSession(); err != nil {
		return err
	}
	for {
		j := <-jobs
		r := srv.handle(j.ctx, j.request)
		if err := parent.send(message{Reply: &r}); err != nil {
			return err
		}
	}
}

// limitDamage makes a cell that runs away fail soon, and alone.
func limitDamage() {
	// The interpreter would take most of a minute to fill Go's usual gigabyte.
	debug.SetMaxStack(128 << 20)

	// When memory runs out, Linux should end this process and not the kernel or
	// Jupyter. Other systems have no such file.
	if f, err := os.OpenFile("/proc/self/oom_score_adj", os.O_WRONLY, 0); err == nil {
		_, _ = f.WriteString("1000")
		_ = f.Close()
	}
}

type job struct {
	ctx context.Context
	request
}

// listen reads the parent's requests. It never waits for a cell, so that it
// sees Stop, and the parent's end, at once.
func (s *server) listen(requests io.Reader, jobs chan<- job) {
	stop := func() {}
	for decoder := json.NewDecoder(requests); ; {
		var r request
		if err := decoder.Decode(&r); err != nil {
			exitOrphaned()
		}
		switch r.Op {
		case opStop:
			stop()
		case opPing:
			go func() { _ = s.parent.send(message{}) }() // if it fails, the next Decode does
		case opAnswer:
			s.input.receive(r.Answer)
		default:
			// Only Stop cancels: a cell may leave goroutines that use its context.
			ctx, cancel := context.WithCancel(context.Background())
			stop = cancel
			jobs <- job{ctx, r}
		}
	}
}

func (s *server) handle(ctx context.Context, req request) (r reply) {
	defer func() {
		if v := recover(); v != nil {
			r = reply{Error: newError(internalError, fmt.Sprint(v))}
		}
	}()
	switch req.Op {
	case opExecute:
		r.Error = s.execute(ctx, req.Count, req.Cell)
		r.Dir, _ = os.Getwd() // empty if the folder has been removed
	case opComplete:
		var ok bool
		if r.Completion, ok = completeCommand(req.Code, req.Offset); !ok {
			r.Completion = s.session.Complete(magic.Cut(req.Code).Go, req.Offset)
		}
	case opInspect:
		r.Help = s.session.Inspect(magic.Cut(req.Code).Go, req.Offset)
	case opVariables:
		r.Variables = s.session.variables()
	}
	return r
}

// link writes messages to the parent.
type link struct {
	mu       sync.Mutex
	mark     []byte
	outputs  [2]io.Writer
	messages io.Writer
}

func (l *link) send(m message) error {
	encoded, err := json.Marshal(m)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.outputs {
		if _, err := w.Write(l.mark); err != nil {
			return err
		}
	}
	_, err = l.messages.Write(encoded)
	return err
}

// notify sends an event that is sure to encode. If the parent has gone, listen
// is already ending the process.
func (l *link) notify(e Event) { _ = l.send(message{Event: &e}) }
