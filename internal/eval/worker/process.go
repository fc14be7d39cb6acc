package worker

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
)

// process is the parent's hold on one worker.
type process struct {
	cmd    *exec.Cmd
	killed atomic.Bool
	exited chan struct{} // closed when the process has been reaped

	sending  sync.Mutex
	requests *json.Encoder

	replies   chan reply
	questions chan question
	ended     chan struct{} // closed when it has exited and all its output has been passed on
	loss      *Error        // why; set before ended is closed
}

type pipe struct{ r, w *os.File }

func spawn(cfg Config, dir string, output *throttle) (_ *process, err error) {
	if os.Getenv(setupVariable) != "" {
		return nil, errors.New("starting the worker: this program must call worker.Main first")
	}
	var stdin, stdout, stderr, messages pipe
	defer func() {
		closeAll(stdin.r, stdout.w, stderr.w, messages.w)
		if err != nil {
			closeAll(stdin.w, stdout.r, stderr.r, messages.r)
			err = fmt.Errorf("starting the worker: %w", err)
		}
	}()
	for _, p := range []*pipe{&stdin, &stdout, &stderr, &messages} {
		if p.r, p.w, err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, cfg.Args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, stdin.r, stdout.w, stderr.w
	inherited, err := prepare(cmd, messages.w, stdout.w, stderr.w)
	if err != nil {
		return nil, err
	}
	s := setup{Token: rand.Text(), Messages: inherited[0], Stdout: inherited[1], Stderr: inherited[2]}
	encoded, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	cmd.Env = append(append(cmd.Environ(), cfg.Env...), setupVariable+"="+string(encoded))
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	p := &process{
		cmd:       cmd,
		exited:    make(chan struct{}),
		requests:  json.NewEncoder(stdin.w),
		replies:   make(chan reply),
		questions: make(chan question),
		ended:     make(chan struct{}),
	}
	release := tether(cmd.Process)
	go func() {
		_ = cmd.Wait() // the state is in cmd.ProcessState
		release()
		close(p.exited)
	}()
	go func() {
		crash := p.relay(cut(stdout.r, s.mark()), cut(stderr.r, s.mark()), messages.r, output)
		closeAll(stdin.w, stdout.r, stderr.r, messages.r)
		p.loss = explainLoss(p.killed.Load(), cmd.ProcessState, crash)
		close(p.ended)
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // nothing is buffered, and a nil file is allowed
	}
}

// send needs no error: a worker that cannot be reached is reported when it has ended.
func (p *process) send(r request) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = p.requests.Encode(r)
}

func (p *process) kill() {
	p.killed.Store(true)
	_ = p.cmd.Process.Kill() // fails only if it has ended
}

// relay passes on the worker's output in order until the worker has exited, and
// returns the runtime's crash report, if there was one.
func (p *process) relay(stdout, stderr <-chan piece, messages io.Reader, output *throttle) string {
	defer func() { // let the two readers finish
		go drain(stdout)
		go drain(stderr)
	}()
	streams := streams{stdout: stdout, stderr: stderr, exited: p.exited, output: output}
	streams.ping = func() { p.send(request{Op: opPing}) }
	decoder := json.NewDecoder(messages)
	decoder.UseNumber()
	for streams.copyToMark() {
		var m message
		if err := decoder.Decode(&m); err != nil {
			_ = p.cmd.Process.Kill() // it is dying already, or of no more use
			continue
		}
		p.deliver(m, output)
	}
	<-p.exited
	return streams.crash.String()
}

func (p *process) deliver(m message, output *throttle) {
	switch {
	case m.Event != nil:
		output.add(*m.Event)
	case m.Question != nil:
		output.flush() // the text before a question is often its prompt
		p.questions <- *m.Question
	case m.Reply != nil:
		p.replies <- *m.Reply
	}
}

func drain(pieces <-chan piece) {
	for open := true; open; {
		_, open = <-pieces
	}
}
