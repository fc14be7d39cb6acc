// Package memory refuses work that cannot fit in this machine's memory, since a
// Go program cannot survive running out of it.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// negligible is the size below which asking the system would cost more than the work.
const negligible = 64e6

// Available returns the bytes that this process may still allocate. Its heap must
// stay within the machine's memory, the limit of its container or batch job, and
// GOMEMLIMIT. On Linux, what other programs hold counts too.
func Available() float64 {
	ceiling := float64(debug.SetMemoryLimit(-1))
	for _, ask := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := ask(); err == nil {
			ceiling = min(ceiling, float64(limit))
		}
	}
	return max(0, min(ceiling-read(heapObjects), unclaimed()+read(heapFree)))
}

// Check returns an error that gives the estimate if what needs more bytes than
// are available. The caller adds the remedy.
func Check(bytes float64, what string) error {
	if bytes <= negligible || bytes <= Available() {
		return nil
	}
	runtime.GC()
	if available := Available(); !(bytes <= available) {
		return fmt.Errorf("%s would need about %s of memory, and %s are available", what, format(bytes), format(available))
	}
	return nil
}

func format(bytes float64) string {
	if bytes < 1e9 {
		return fmt.Sprintf("%.0f MB", bytes/1e6)
	}
	return fmt.Sprintf("%.1f GB", bytes/1e9)
}

// Tidy collects the garbage if that has grown to a twentieth of a large heap. Left to
// itself Go waits until the heap has doubled, so that long work on a large table
// would take twice the table's memory. Call it between the stages of such work.
func Tidy() {
	live := read(heapLive)
	if grown := read(heapObjects) - live; grown > max(negligible/2, live/20) && live > negligible && read(collectorPercent) < math.MaxInt32 {
		runtime.GC()
	}
}

// The runtime's metrics.
const (
	heapObjects      = "/memory/classes/heap/objects:bytes" // live or not yet collected
	heapFree         = "/memory/classes/heap/free:bytes"    // kept from the system for reuse
	heapLive         = "/gc/heap/live:bytes"                // at the last collection
	collectorPercent = "/gc/gogc:percent"                   // huge if the collector is off
)

func read(metric string) float64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}
