package eval

import (
	"context"
	"runtime/metrics"
	"time"

	"github.com/stonotes/stonotes/internal/eval/control"
)

// A halted cell counts as blocked when the process is idle this many times in a row.
const (
	idleLooks  = 20
	looksApart = 10 * time.Millisecond
)

// await waits for a run to end, and reports whether it gave up. It gives up only
// on a halted cell that is blocked in compiled code. A call that is computing
// would go on changing variables under later cells, so that is waited for.
func await(ctx context.Context, run *control.Run) (abandoned bool) {
	select {
	case <-run.Ended():
		return false
	case <-ctx.Done():
		run.Halt(&control.Fault{Kind: control.Stopped})
	case <-run.Halted():
	}
	for idle := 0; idle < idleLooks; {
		select {
		case <-run.Ended():
			return false
		case <-time.After(looksApart):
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
