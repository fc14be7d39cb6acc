package control

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// Go ends the process when a stack cannot double again. The worker allows
	// 128 MB, so a stack that has just grown to that size must be stopped.
	stackLimit = 120 << 20
	deepFrames = 50_000 // compiled frames; more than any but the deep stack has
	pollsApart = 1024
)

var polls atomic.Uint32

// CheckDepth is for every poll. It ends endless recursion, which would
// otherwise cost the process, and so the variables.
func CheckDepth() {
	if polls.Add(1)%pollsApart == 0 && isTooDeep() {
		panic(&Fault{Kind: Overflowed})
	}
}

func isTooDeep() bool {
	stacks := []metrics.Sample{{Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(stacks)
	return stacks[0].Value.Uint64() > stackLimit && runtime.Callers(deepFrames, make([]uintptr, 1)) > 0
}
