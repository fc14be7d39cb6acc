package machine

import (
	"context"
	"fmt"
	"log"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/stonotes/stonotes/internal/eval/control"
	"github.com/stonotes/stonotes/stonet"
)

// substitutes replace the compiled functions that would end the process, wait
// beyond Stop, or call a cell's code on a goroutine that nothing guards.
var substitutes = map[string]any{
	"os.Exit": func(status int) {
		control.Quit(control.Exit{Call: fmt.Sprintf("os.Exit(%d)", status), Status: status})
	},
	"runtime.Goexit": control.Goexit,

	"log.Fatal":             func(v ...any) { fatal(log.Default(), fmt.Sprint(v...)) },
	"log.Fatalf":            func(format string, v ...any) { fatal(log.Default(), fmt.Sprintf(format, v...)) },
	"log.Fatalln":           func(v ...any) { fatal(log.Default(), fmt.Sprintln(v...)) },
	"(*log.Logger).Fatal":   func(l *log.Logger, v ...any) { fatal(l, fmt.Sprint(v...)) },
	"(*log.Logger).Fatalf":  func(l *log.Logger, format string, v ...any) { fatal(l, fmt.Sprintf(format, v...)) },
	"(*log.Logger).Fatalln": func(l *log.Logger, v ...any) { fatal(l, fmt.Sprintln(v...)) },

	"time.Sleep":             control.Sleep,
	"(*sync.WaitGroup).Wait": func(wg *sync.WaitGroup) { control.Wait(wg.Wait, func() {}) },
	"(*sync.Mutex).Lock":     func(mu *sync.Mutex) { lock(mu.TryLock, mu) },
	"(*sync.RWMutex).Lock":   func(mu *sync.RWMutex) { lock(mu.TryLock, mu) },
	"(*sync.RWMutex).RLock":  func(mu *sync.RWMutex) { lock(mu.TryRLock, mu.RLocker()) },

	"(*sync.Mutex).Unlock":    func(mu *sync.Mutex) { unlock(mu, mu.Unlock) },
	"(*sync.RWMutex).Unlock":  func(mu *sync.RWMutex) { unlock(mu, mu.Unlock) },
	"(*sync.RWMutex).RUnlock": func(mu *sync.RWMutex) { unlock(mu, mu.RUnlock) },

	"(*sync.WaitGroup).Go": func(wg *sync.WaitGroup, f func()) { wg.Go(control.Guarded(f)) },
	"time.AfterFunc":       func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, control.Guarded(f)) },
	"context.AfterFunc":    func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, control.Guarded(f)) },

	"gonum.org/v1/gonum/optimize.Minimize":          minimize,
	"github.com/stonotes/stonotes/stonet.Replicate": replicate,
}

func fatal(l *log.Logger, message string) {
	l.Print(message)
	control.Quit(control.Exit{Call: "log.Fatal", Status: 1})
}

func lock(try func() bool, mu sync.Locker) {
	if !try() {
		control.Wait(mu.Lock, mu.Unlock)
	}
}

type tryLocker interface {
	sync.Locker
	TryLock() bool
}

// unlock panics if nobody holds mu, where Go would end the process.
func unlock(mu tryLocker, release func()) {
	if mu.TryLock() {
		mu.Unlock()
		panic("sync: unlock of unlocked mutex")
	}
	release()
}

// replicate lets Stop reach the replicates, which run on goroutines of their
// own. A fault in one becomes its error, and keeps its frames.
func replicate(ctx context.Context, cfg stonet.ReplicateConfig, f func(context.Context, uint64) (map[string]float64, error)) (*stonet.Study, error) {
	if f == nil {
		return stonet.Replicate(ctx, cfg, nil)
	}
	run := control.Current()
	return stonet.Replicate(ctx, cfg, func(ctx context.Context, seed uint64) (measures map[string]float64, err error) {
		if fault := run.Try(func() { measures, err = f(ctx, seed) }); fault != nil {
			return nil, fault
		}
		return measures, err
	})
}

// minimize brings a fault in the problem's functions, which gonum calls on its
// own goroutines, back to the caller.
func minimize(p optimize.Problem, start []float64, settings *optimize.Settings, method optimize.Method) (*optimize.Result, error) {
	run, guarded := control.Current(), p
	var first atomic.Pointer[control.Fault]
	try := func(f func()) { first.CompareAndSwap(nil, run.Try(f)) }
	if p.Func != nil {
		guarded.Func = func(x []float64) float64 {
			value := math.NaN()
			try(func() { value = p.Func(x) })
			return value
		}
	}
	if p.Grad != nil {
		guarded.Grad = func(grad, x []float64) { try(func() { p.Grad(grad, x) }) }
	}
	if p.Hess != nil {
		guarded.Hess = func(hess *mat.SymDense, x []float64) { try(func() { p.Hess(hess, x) }) }
	}
	guarded.Status = func() (status optimize.Status, err error) {
		if p.Status != nil {
			try(func() { status, err = p.Status() })
		}
		if fault := first.Load(); fault != nil {
			return optimize.Failure, fault
		}
		return status, err
	}
	result, err := optimize.Minimize(guarded, start, settings, method)
	if fault := first.Load(); fault != nil {
		panic(fault)
	}
	return result, err
}
