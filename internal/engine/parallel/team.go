package parallel

import (
	"sync"
	"sync/atomic"
)

// Team is For for work that is too brief to need a context, and repeats too
// often to allocate. It serves one caller at a time.
type Team struct {
	helpers []func() // made once, as a go statement with arguments allocates
	errs    []error  // by worker
	done    sync.WaitGroup
	next    atomic.Int64
	n       int
	do      func(worker, i int)
}

// NewTeam returns a Team of that many workers, the caller among them.
func NewTeam(workers int) *Team {
	t := &Team{errs: make([]error, max(workers, 1))}
	for worker := 1; worker < workers; worker++ {
		t.helpers = append(t.helpers, func() {
			defer t.done.Done()
			t.errs[worker] = guard(func() error { t.work(worker); return nil })
		})
	}
	return t
}

// Do calls do(worker, i) for each i below n. A panic on another goroutine becomes its error.
func (t *Team) Do(n int, do func(worker, i int)) error {
	t.n, t.do = n, do
	t.next.Store(0)
	for _, helper := range t.helpers[:min(len(t.helpers), max(n-1, 0))] {
		t.done.Add(1)
		go helper()
	}
	t.work(0)
	t.done.Wait()
	for _, err := range t.errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Team) work(worker int) {
	for i := int(t.next.Add(1)) - 1; i < t.n; i = int(t.next.Add(1)) - 1 {
		t.do(worker, i)
	}
}
