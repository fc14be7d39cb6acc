package worker

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/stonotes/stonotes/internal/eval"
	"github.com/stonotes/stonotes/internal/eval/worker/render"
	"github.com/stonotes/stonotes/internal/magic"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/kernel/display"
)

// execute runs a cell's commands, then its Go, and shows its last expression.
func (s *server) execute(ctx context.Context, count int, cell magic.Cell) *Error {
	defer s.input.open(ctx)()
	var inTask atomic.Bool
	stop := ctx
	ctx = progress.With(ctx, func(u progress.Update) {
		inTask.Store(!u.Finished)
		if stop.Err() == nil { // a stopped task may outlast its cell
			s.parent.notify(Event{Kind: Progress, Progress: u})
		}
	})

	timed := false
	for _, command := range cell.Commands {
		timed = timed || command.Name == magic.Time
		err := s.command(ctx, command)
		if ctx.Err() != nil {
			return errInterrupted()
		}
		if err != nil {
			return newError(commandError, fmt.Sprintf("line %d: %v", command.Line, err))
		}
	}

	start := time.Now()
	result, failure := s.session.run(ctx, eval.Cell{Count: count, Code: cell.Go, InTask: inTask.Load})
	if timed {
		fmt.Println("Wall time:", roundDuration(time.Since(start)))
	}
	for _, w := range result.Warnings {
		fmt.Fprintln(os.Stderr, "Warning:", w)
	}
	if failure != nil {
		return failure
	}
	return s.showResult(ctx, result.Values)
}

// roundDuration keeps three digits.
func roundDuration(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// showResult renders on the side, because rendering calls the cell's own
// methods and draws charts, and Stop must not wait for either.
func (s *server) showResult(ctx context.Context, values []any) *Error {
	if len(values) == 0 {
		return nil
	}
	var (
		outputs []display.Data
		err     error
		done    = make(chan struct{})
	)
	go func() {
		defer close(done)
		s.session.Stoppable(ctx, func() { outputs, err = render.Values(values) })
	}()
	select {
	case <-ctx.Done():
	case <-done:
	}
	if ctx.Err() != nil {
		return errInterrupted()
	}
	for i := 0; err == nil && i < len(outputs); i++ {
		kind := Display
		if i == len(outputs)-1 {
			kind = Result
		}
		err = s.publish(kind, "", outputs[i])
	}
	if err != nil {
		return newError(displayError, err.Error())
	}
	return nil
}

func (s *server) publish(kind Kind, id string, d display.Data) error {
	if len(d.Data) == 0 {
		return nil
	}
	if id == "" && kind == Display {
		id, _ = d.Transient["display_id"].(string)
	}
	if d.Metadata == nil {
		d.Metadata = display.MIMEMap{}
	}
	if err := s.parent.send(message{Event: &Event{Kind: kind, Data: d.Data, Metadata: d.Metadata, DisplayID: id}}); err != nil {
		return fmt.Errorf("the output cannot be sent: %w", err)
	}
	return nil
}

// frontend carries out package display's functions in a worker.
type frontend struct{ *server }

func (f frontend) Show(id string, v any) error   { return f.show(Display, id, v) }
func (f frontend) Update(id string, v any) error { return f.show(Update, id, v) }
func (f frontend) Clear(wait bool)               { f.parent.notify(Event{Kind: Clear, Wait: wait}) }

func (f frontend) Input(prompt string, password bool) (string, error) {
	text, err := f.input.ask(prompt, password)
	if err != nil {
		return "", fmt.Errorf("display: no input: %w", err)
	}
	return text, nil
}

func (f frontend) show(kind Kind, id string, v any) error {
	d, err := render.Value(v)
	if err != nil {
		return err
	}
	return f.publish(kind, id, d)
}
