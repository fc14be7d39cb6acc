package control

import (
	"reflect"
	"time"
)

// Halted returns a channel that is closed when the calling goroutine should
// Unwind. It is nil for a goroutine that compiled code started.
func Halted() <-chan struct{} {
	if g := current(); g != nil {
		return g.run.halted
	}
	return nil
}

// Await receives from a channel, and returns one of the same type on which the
// same receive is ready. A halted cell thus stops waiting, and cannot take a
// value that a later cell sends.
func Await(channel any) any {
	c := reflect.ValueOf(channel)
	chosen, value, ok := reflect.Select([]reflect.SelectCase{
		{Dir: reflect.SelectRecv, Chan: c},
		{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(Halted())},
	})
	if chosen == 1 {
		Unwind()
	}
	if !ok {
		return channel
	}
	ready := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, c.Type().Elem()), 1)
	ready.Send(value)
	return ready.Convert(c.Type()).Interface()
}

// Spawn returns a Guarded function with the type of f, for a go statement.
func Spawn(f any) any {
	r, fn := Current(), reflect.ValueOf(f)
	return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		_ = r.guard(func() { Call(fn, args) })
		results := make([]reflect.Value, fn.Type().NumOut())
		for i := range results {
			results[i] = reflect.Zero(fn.Type().Out(i))
		}
		return results
	}).Interface()
}

// Call calls a function whose variadic arguments, if any, are already a slice.
func Call(fn reflect.Value, args []reflect.Value) []reflect.Value {
	if fn.Type().IsVariadic() {
		return fn.CallSlice(args)
	}
	return fn.Call(args)
}

// Sleep is time.Sleep, cut short if the run is halted.
func Sleep(d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-Halted():
		Unwind()
	}
}

// Wait calls wait, and unwinds if the run is halted first. In that case undo is
// called whenever wait does return.
func Wait(wait, undo func()) {
	halted := Halted()
	over := make(chan any)
	go func() {
		defer func() {
			select {
			case over <- recover():
			case <-halted:
				undo()
			}
		}()
		wait()
	}()
	select {
	case v := <-over:
		if v != nil {
			panic(v)
		}
	case <-halted:
		Unwind()
	}
}
