// Package parallel runs independent pieces of work on several goroutines.
package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// For calls do(ctx, worker, i) for each i below n, on at most workers
// goroutines, numbered from 0. After an error it cancels the other calls and
// returns that error. A panic becomes an error, since on another goroutine it
// would end the whole process.
func For(ctx context.Context, workers, n int, do func(ctx context.Context, worker, i int) error) error {
	inner, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var next atomic.Int64
	var failed atomic.Bool
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			err := inner.Err()
			if err == nil {
				err = guard(func() error { return do(inner, worker, i) })
			}
			if err != nil {
				failed.Store(true)
				cancel(err)
				return
			}
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	if !failed.Load() {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return context.Cause(inner)
}

// ErrPanic is wrapped by the error that stands for a panic.
var ErrPanic = errors.New("internal error, please report it")

func guard(do func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrPanic, r, debug.Stack())
		}
	}()
	return do()
}
