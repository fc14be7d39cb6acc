package memory_test

import (
	"math"
	"regexp"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stonotes/stonotes/internal/memory"
)

func TestTheMachineSetsALimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	if available := memory.Available(); available <= 0 || available > 1e14 {
		t.Errorf("%g bytes are available", available)
	}
	for _, bytes := range []float64{1e15, math.Inf(1), math.NaN()} {
		if memory.Check(bytes, "the work") == nil {
			t.Errorf("%g bytes were granted", bytes)
		}
	}
}

func TestTheUsersLimitReplacesTheMachines(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2e15))
	if err := memory.Check(1e15, "the work"); err != nil {
		t.Error(err)
	}
}

func TestWhatIsHeldCountsAndGarbageDoesNot(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400e6))
	held := make([]byte, 200e6)
	err := memory.Check(300e6, "the work")
	if err == nil || !regexp.MustCompile(`^the work would need about 300 MB of memory, and (19\d|200) MB are available$`).MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
	runtime.KeepAlive(held)
	if err := memory.Check(300e6, "the work"); err != nil {
		t.Error(err)
	}
}

var garbage []byte

func TestTidyKeepsGarbageWellBelowALargeHeap(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	held := make([]byte, 200e6)
	runtime.GC()
	for range 100 {
		garbage = make([]byte, 2e6)
		memory.Tidy()
		var stats runtime.MemStats
		if runtime.ReadMemStats(&stats); stats.HeapAlloc > 250e6 {
			t.Fatalf("the heap grew to %d bytes", stats.HeapAlloc)
		}
	}
	runtime.KeepAlive(held)
}

func TestTidyLeavesAHeapOfPointersToGo(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	held := make([]string, 6e6)
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 30 {
		garbage = make([]byte, 2e6)
		memory.Tidy()
	}
	if runtime.ReadMemStats(&after); after.NumForcedGC != before.NumForcedGC {
		t.Error("96 MB of pointers were scanned to free 60 MB")
	}
	runtime.KeepAlive(held)
}
