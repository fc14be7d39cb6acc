// Package control keeps track of the goroutines of cells, so that Stop, a panic
// or os.Exit ends a cell and not the process. Interpreted code is made to call
// it wherever it could loop, block, start a goroutine or recover.
package control

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goplus/ixgo"
)

// Group is the runs of one session.
type Group struct {
	// Show displays a value.
	Show func(any) error
	// Late reports a fault in a goroutine whose cell had already finished.
	Late func(*Fault)

	closed atomic.Bool
	runs   sync.Map // *Run, while it has goroutines
}

// Close halts every run.
func (g *Group) Close() {
	g.closed.Store(true)
	for r := range g.runs.Range {
		r.(*Run).Halt(&Fault{Kind: Stopped})
	}
}

// Run is one execution of a cell, and the goroutines that it starts.
type Run struct {
	group  *Group
	cancel context.CancelFunc
	halted chan struct{}
	ended  chan struct{}
	end    func() // closes ended, once

	mu       sync.Mutex
	state    State
	live     int  // goroutines
	finished bool // the last statement is over
}

// State is how far a run has come.
type State struct {
	Done    int    // top-level statements completed
	Results []any  // of the last expression
	Dropped error  // the first that a statement discarded
	Fault   *Fault // why it was halted, or nil
}

type goroutine struct {
	run    *Run
	raised time.Time // when it was last made to unwind
}

var (
	goroutines sync.Map // id to *goroutine
	latest     atomic.Pointer[Run]
	// alerts counts the reasons for Poll to look closer: the goroutines of
	// halted runs, and the panics on offer.
	alerts atomic.Int64
)

// NewRun prepares a run. The context is canceled when the run is halted.
func (g *Group) NewRun(parent context.Context) (*Run, context.Context) {
	ctx, cancel := context.WithCancel(parent)
	r := &Run{group: g, cancel: cancel, halted: make(chan struct{}), ended: make(chan struct{})}
	r.end = sync.OnceFunc(func() { close(r.ended) })
	return r, ctx
}

// Start calls the cell's body on a new goroutine.
func (r *Run) Start(body func()) {
	latest.Store(r)
	go func() {
		defer r.end()
		unwound := r.guard(body)
		if unwound != nil && unwound.Kind == goexit {
			r.Halt(&Fault{Kind: Exited, Value: Exit{Call: "runtime.Goexit"}})
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if f := r.state.Fault; f != nil && unwound != nil && f.Kind == Stopped {
			r.state.Fault = &Fault{Kind: Stopped, Frames: unwound.Frames, Truncated: unwound.Truncated} // where it was stopped
		}
		r.finished = r.state.Fault == nil
	}()
}

// Ended is closed when the body has returned or unwound, or the run has quit.
func (r *Run) Ended() <-chan struct{} { return r.ended }

// Halted is closed when the run is halted.
func (r *Run) Halted() <-chan struct{} { return r.halted }

// State returns how far the run has come. Halting freezes it.
func (r *Run) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

// Halt makes the run's goroutines unwind. The first fault is the one kept.
func (r *Run) Halt(f *Fault) {
	r.mu.Lock()
	first := r.state.Fault == nil
	late := first && r.finished && f.Kind != Stopped
	if first {
		r.state.Fault = f
		alerts.Add(int64(r.live))
		close(r.halted)
	}
	r.mu.Unlock()
	r.cancel()
	if late {
		r.group.Late(f)
	}
}

func (r *Run) isHalted() bool {
	select {
	case <-r.halted:
		return true
	default:
		return false
	}
}

// count records that a goroutine has joined (1) or left (-1) the run.
func (r *Run) count(n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.Fault != nil {
		alerts.Add(int64(n))
	}
	if r.live += n; r.live == 0 {
		r.group.runs.Delete(r)
	} else {
		r.group.runs.Store(r, nil)
	}
}

// Try calls f as part of the run, on a goroutine that compiled code may have
// started, and returns what made it unwind, or nil.
func (r *Run) Try(f func()) (fault *Fault) {
	id := ixgo.GoroutineID()
	if _, known := goroutines.LoadOrStore(id, &goroutine{run: r}); !known {
		r.count(1)
		defer r.count(-1)
		defer goroutines.Delete(id)
	}
	defer func() {
		if v := recover(); v != nil {
			fault = FaultOf(v)
		}
	}()
	if r.group.closed.Load() || r.isHalted() {
		return &Fault{Kind: Stopped}
	}
	f()
	return nil
}

// guard is Try, except that a fault halts the run.
func (r *Run) guard(f func()) *Fault {
	fault := r.Try(f)
	if fault != nil && fault.Kind != goexit {
		r.Halt(fault)
	}
	return fault
}

func current() *goroutine {
	g, _ := goroutines.Load(ixgo.GoroutineID())
	own, _ := g.(*goroutine)
	return own
}

// Current returns the run of the calling goroutine. For one that compiled code
// started, it returns the latest run.
func Current() *Run {
	if g := current(); g != nil {
		return g.run
	}
	return latest.Load()
}

// Guarded returns f made safe to call on a goroutine of its own: a fault in it
// halts the current run.
func Guarded(f func()) func() {
	r := Current()
	return func() { _ = r.guard(f) }
}

// patience is how long a halted goroutine may spend in deferred calls before it
// is made to unwind again.
const patience = 100 * time.Millisecond

// Alert reports whether Poll has anything to do.
func Alert() bool { return alerts.Load() != 0 }

// Poll is for the entry of a function and each turn of a loop. It unwinds a
// goroutine of a halted run. Goroutines that compiled code started are left
// alone, since nothing would catch their panic.
func Poll(at Frame) {
	Claim() // so that no function deeper down can
	if g := current(); g != nil && g.run.isHalted() && time.Since(g.raised) > patience {
		unwindFrom(at)
	}
}

// Unwind ends a goroutine of a halted run.
func Unwind() { unwindFrom() }

func unwindFrom(frames ...Frame) {
	current().raised = time.Now()
	panic(&Fault{Kind: Stopped, Frames: frames})
}

// update changes the state of the calling cell, unless it is halted.
func update(change func(*State)) {
	r := current().run
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.Fault != nil {
		Unwind()
	}
	change(&r.state)
}

// Done records that the first n statements of the cell are complete.
func Done(n int) { update(func(s *State) { s.Done = n }) }

// Results records the values of the cell's last expression.
func Results(values ...any) { update(func(s *State) { s.Results = values }) }

// Drop records the result of a statement that discards an error.
func Drop(err error) {
	if err == nil {
		return
	}
	r := Current()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.Dropped == nil {
		r.state.Dropped = err
	}
}

// Show displays a value.
func Show(v any) error { return Current().group.Show(v) }
