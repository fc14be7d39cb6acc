package vec

import (
	"os"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// guarded maps memory that ends at a page which faults on any access.
func guarded(t *testing.T, floats int) []float32 {
	t.Helper()
	page := os.Getpagesize()
	size := (4*floats/page + 1) * page
	memory, err := unix.Mmap(-1, 0, size+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(memory); err != nil {
			t.Error(err)
		}
	})
	if err := unix.Mprotect(memory[size:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), size/4)
}

// A read past the end changes no result, so only a fault can reveal it.
func TestNothingIsReadPastTheEnd(t *testing.T) {
	var regions [6][]float32
	for i := range regions {
		regions[i] = guarded(t, 1<<18)
	}
	next := 0
	atEnd := func(n int) []float32 {
		next++
		region := regions[next%len(regions)]
		return region[len(region)-n:]
	}
	eachSet(t, func(t *testing.T) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		var m Multiplier
		for _, s := range awkwardShapes() {
			for _, f := range methods {
				c, a, b := f.operands(s, func(rows, cols int) Matrix { return Matrix{rows, cols, cols, atEnd(rows * cols)} })
				if panics(func() { f.add(&m, c, a, b) }) {
					t.Fatalf("%s %v faulted", f.name, s)
				}
			}
		}
		sum := operation{name: "Sum", count: 1, apply: func(s [][]float32) { Sum(s[0]) }}
		for _, op := range slices.Concat(operations(), steps(), []operation{sum}) {
			for n := 1; n < 70; n++ {
				s := make([][]float32, op.count)
				for i := range s {
					s[i] = atEnd(n)
				}
				if panics(func() { op.apply(s) }) {
					t.Fatalf("%s faulted at length %d", op.name, n)
				}
			}
		}
	})
}
