package eval

import (
	"context"
	"runtime/metrics"
	"time"

	"github.com/stonotes/stonotes/internal/eval/control"
)

const (
	looksApart = 10 * time.Millisecond
	idleLooks  = 20                     // a halted cell is blocked if the process is idle so many times in a row
	taskGrace  = 500 * time.Millisecond // for a task to notice Stop
)

// await waits for a run to end. It gives up on a halted cell that is in a task,
// or blocked in compiled code, and reports the latter. Any other call would go on
// changing variables under later cells, so that is waited for.
func await(ctx context.Context, run *control.Run, inTask func() bool) (blocked bool) {
	select {
	case <-run.Ended():
		return false
	case <-ctx.Done():
		run.Halt(&control.Fault{Kind: control.Stopped})
	case <-run.Halted():
	}
	for idle, halted := 0, time.Now(); idle < idleLooks; {
		select {
		case <-run.Ended():
			return false
		case <-time.After(looksApart):
		}
		if inTask != nil && inTask() && time.Since(halted) > taskGrace {
			return false
		}
		if idle++; othersAreBusy() {
			idle = 0
		}
	}
	return true
}

// othersAreBusy reports whether any goroutine but the caller's has work to do.
func othersAreBusy() bool {
	counts := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(counts)
	return counts[0].Value.Uint64()+counts[1].Value.Uint64() > 1
}

// Stoppable calls f, in which canceling ctx makes the functions of cells panic.
// It is for code outside any cell that calls their methods, and recovers.
func (s *Session) Stoppable(ctx context.Context, f func()) {
	run, _ := s.group.NewRun(context.Background())
	defer context.AfterFunc(ctx, func() { run.Halt(&control.Fault{Kind: control.Stopped}) })()
	_ = run.Try(f)
}
