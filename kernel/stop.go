package kernel

import (
	"context"
	"sync"
	"time"

	"github.com/stonotes/stonotes/internal/eval/worker"
)

// stopGrace is how long a cell has to obey Stop. Until then further Stops do
// nothing, so that an impatient double click does not cost the variables.
const stopGrace = time.Second

// stopper turns a first Stop into the cancellation of the request under way, and
// a second into the end of the worker.
type stopper struct {
	kill func()

	mu      sync.Mutex
	cancel  context.CancelFunc // nil between requests
	stopped time.Time
}

func (s *stopper) begin(ctx context.Context) (request context.Context, end func()) {
	request, cancel := context.WithCancel(ctx)
	s.set(cancel)
	return request, func() {
		s.set(nil)
		cancel()
	}
}

func (s *stopper) set(cancel context.CancelFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel, s.stopped = cancel, time.Time{}
}

func (s *stopper) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.cancel == nil:
	case s.stopped.IsZero():
		s.stopped = time.Now()
		s.cancel()
	case time.Since(s.stopped) >= stopGrace:
		s.kill()
	}
}

// warnIfStopIsIgnored tells the user what a second Stop would do, once it would
// do it, unless answered is called first.
func warnIfStopIsIgnored(ctx context.Context, emit func(worker.Event)) (answered func()) {
	done := make(chan struct{})
	unregister := context.AfterFunc(ctx, func() {
		select {
		case <-done:
		case <-time.After(stopGrace):
			emit(worker.Event{Kind: worker.Stderr, Text: "The cell has not stopped yet: it ends when its compiled call returns. Stop it again to end it by force, which loses all variables.\n"})
		}
	})
	return func() {
		unregister()
		close(done)
	}
}
