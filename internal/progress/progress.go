// Package progress carries a progress reporter in a context, so that long work
// can say how far it is without knowing who listens.
package progress

import (
	"context"
	"sync"
	"time"
)

// Update is the state of one task.
type Update struct {
	Task     string // what is being done, such as "Fitting"
	Stage    string // the current part of it; may be empty
	Done     int64
	Total    int64 // 0 when unknown
	Finished bool  // the task's last update, also after an error
}

// A Reporter receives the updates of one task in order, at most ten a second
// besides the first and the last.
type Reporter func(Update)

const interval = 100 * time.Millisecond

type reporterKey struct{}

// With returns a context whose tasks report to r. A nil r silences them.
func With(ctx context.Context, r Reporter) context.Context {
	return context.WithValue(ctx, reporterKey{}, r)
}

// Task is a piece of work under way. It is safe for concurrent use, and a nil
// Task does nothing.
type Task struct {
	report Reporter

	mu    sync.Mutex
	state Update
	last  time.Time
}

// Start begins a task. Tasks started under the returned context are silent, so
// that the user sees one line for the call that they made.
func Start(ctx context.Context, name string, total int64) (context.Context, *Task) {
	r, _ := ctx.Value(reporterKey{}).(Reporter)
	if r == nil {
		return ctx, nil
	}
	t := &Task{report: r, state: Update{Task: name, Total: total}}
	t.change(func(*Update) {})
	return With(ctx, nil), t
}

// Add records n more units of work done.
func (t *Task) Add(n int64) {
	t.change(func(u *Update) { u.Done += n })
}

// Stage names the current part of the task and restarts the count, out of total.
func (t *Task) Stage(name string, total int64) {
	t.change(func(u *Update) { u.Stage, u.Done, u.Total = name, 0, total })
}

// Finish ends the task. Later calls on it do nothing.
func (t *Task) Finish() {
	t.change(func(u *Update) { u.Finished = true })
}

func (t *Task) change(edit func(*Update)) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state.Finished {
		return
	}
	edit(&t.state)
	if t.state.Total > 0 {
		t.state.Done = min(t.state.Done, t.state.Total)
	}
	if now := time.Now(); t.state.Finished || now.Sub(t.last) >= interval {
		t.last = now
		t.report(t.state)
	}
}
