package eval

import (
	"context"
	"fmt"
	"go/types"
	"os"
	"reflect"
	"sync"

	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
	"github.com/stonotes/stonotes/internal/eval/control"
	"github.com/stonotes/stonotes/internal/eval/lower"
	"github.com/stonotes/stonotes/internal/eval/machine"
)

// interpreter is all that a session asks of the library that runs its cells.
type interpreter interface {
	check.Library
	Files() *cell.Files
	Allocate(*check.Slot)
	Load(*check.Unit) (body func(), outcome lower.Outcome, err error)
	Retype(*check.Unit, []*check.Slot)
}

// Session holds what cells have declared. Its cells must run one at a time;
// its other methods may be called at any time.
type Session struct {
	group *control.Group

	mu     sync.Mutex // not held while a cell runs
	interp interpreter
	scope  *check.Scope
}

// New returns a session in which no cell has run.
func New(cfg Config) (*Session, error) {
	interp, err := machine.New()
	if err != nil {
		return nil, err
	}
	scope, err := check.NewScope(interp.Files(), interp)
	if err != nil {
		return nil, err
	}
	interp.Allocate(scope.Context())
	s := &Session{interp: interp, scope: scope}
	s.group = &control.Group{Show: cfg.Show, Late: s.reportLate}
	if cfg.Show == nil {
		s.group.Show = func(v any) error {
			_, err := fmt.Println(v)
			return err
		}
	}
	return s, nil
}

// Close ends the goroutines that cells left running.
func (s *Session) Close() { s.group.Close() }

// IsComplete reports whether code can run without further lines.
func IsComplete(code string) bool { return cell.IsComplete(code) }

// Run runs a cell, which writes to the process's standard output and error.
// Canceling ctx is Stop, which a busy compiled call may ignore. The error is
// always an *Error. A cell that fails keeps its declarations, and the variables
// of the statements that it completed.
func (s *Session) Run(ctx context.Context, c Cell) (Result, error) {
	run, cellCtx := s.group.NewRun(ctx)
	j, err := s.load(cellCtx, &cell.Source{Count: c.Count, Code: c.Code})
	if err != nil {
		return Result{}, err
	}
	if ctx.Err() != nil {
		run.Halt(&control.Fault{Kind: control.Stopped})
	}
	run.Start(j.body)
	abandoned := await(ctx, run, c.InTask)
	state := run.State()
	if j.unit.Program {
		run.Halt(&control.Fault{Kind: control.Stopped}) // its goroutines end with main
	}
	result := Result{Warnings: s.commit(j.unit, state.Done)}
	if failure := j.conclude(&result, state); failure != nil {
		if ctx.Err() != nil && failure.Kind == control.Failed {
			failure.Kind = control.Stopped // the error came of Stop
		}
		e := s.faultError(failure, j.statement(state.Done))
		e.Abandoned = abandoned
		return result, e
	}
	return result, nil
}

// load checks and compiles a cell, and binds ctx for it.
func (s *Session) load(ctx context.Context, src *cell.Source) (j *job, failure *Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() {
		if v := recover(); v != nil {
			j, failure = nil, compileError(fmt.Errorf("stonotes cannot check this cell: %v", v))
		}
	}()
	unit, err := s.scope.Check(src)
	if err != nil {
		return nil, compileError(err)
	}
	j = &job{unit: unit}
	if j.body, j.Outcome, err = s.interp.Load(unit); err != nil {
		return nil, compileError(err)
	}
	var slots []*check.Slot
	for _, name := range s.scope.Names() {
		if b := s.scope.Lookup(name); isVariable(b) && b.Slot != s.scope.Context() {
			slots = append(slots, b.Slot)
		}
	}
	s.interp.Retype(unit, slots)
	s.scope.Context().Pointer.Elem().Set(reflect.ValueOf(ctx))
	return j, nil
}

func (s *Session) commit(u *check.Unit, done int) (warnings []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scope.Commit(u, done)
}

func isVariable(b *check.Binding) bool {
	_, ok := b.Object.(*types.Var)
	return ok
}

// Variables lists the cells' variables by name.
func (s *Session) Variables() (vars []Variable) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range s.scope.Names() {
		if b := s.scope.Lookup(name); isVariable(b) && name != "ctx" {
			vars = append(vars, Variable{Name: name, Type: check.TypeString(b.Object.Type()), Value: b.Slot.Pointer.Elem().Interface()})
		}
	}
	return vars
}

// TypeOf returns the type of a variable or constant, as a cell would write it.
// An untyped constant has its default type.
func (s *Session) TypeOf(name string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.scope.Lookup(name); b != nil {
		switch b.Object.(type) {
		case *types.Var, *types.Const:
			return check.TypeString(types.Default(b.Object.Type())), true
		}
	}
	return "", false
}

// reportLate shows the fault of a goroutine that outlived its cell.
func (s *Session) reportLate(f *control.Fault) {
	fmt.Fprintln(os.Stderr, "A goroutine of an earlier cell has ended with", s.faultError(f, 0))
}
