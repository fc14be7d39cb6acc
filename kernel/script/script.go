// Package script runs the cells of a notebook that "stonotes export" has made
// into a Go program.
//
// What cells display goes to standard output as plain text, and progress goes to
// standard error. With the flag -pictures DIR, charts and other pictures are
// also saved in DIR.
package script

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/stonotes/stonotes/internal/eval/worker/render"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/terminal"
	"github.com/stonotes/stonotes/kernel/display"
)

// The exit statuses besides 0, which are those of the stonotes command.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// stopGrace is how long a cell has to save its work after Ctrl-C.
const stopGrace = 3 * time.Second

// Run runs the cells in order, and sets *ctx before each to a context that Ctrl-C
// cancels. If a cell fails, Run says why and ends the process with status 1.
func Run(ctx *context.Context, cells ...func()) {
	flags := flag.NewFlagSet(os.Args[0], flag.ExitOnError)
	pictures := flags.String("pictures", "", "save charts and other pictures in this `folder`")
	_ = flags.Parse(os.Args[1:]) // it exits on an error
	if flags.NArg() > 0 {
		flags.Usage()
		os.Exit(statusUsage)
	}
	if err := run(ctx, *pictures, cells); err != nil {
		fmt.Fprintln(os.Stderr, err)
		if errors.Is(err, errInterrupted) {
			os.Exit(statusInterrupted)
		}
		os.Exit(statusFailed)
	}
}

var errInterrupted = errors.New("interrupted")

func run(cellCtx *context.Context, pictures string, cells []func()) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	console := terminal.New()
	out, err := newOutput(ctx, console, pictures)
	if err != nil {
		return err
	}
	display.Connect(out)
	defer display.Connect(nil)
	for i, cell := range cells {
		*cellCtx, result = progress.With(ctx, console.Report), nil
		err := await(ctx, cell)
		console.Report(progress.Update{Finished: true})
		if err == nil {
			err = out.print(render.Values(result))
		}
		if err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	return nil
}

// await runs a cell to its end, or until it has ignored Ctrl-C for too long.
func await(ctx context.Context, cell func()) error {
	ended := make(chan error, 1)
	go func() {
		defer func() { ended <- failure(recover()) }()
		cell()
	}()
	select {
	case err := <-ended:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		select {
		case <-ended:
		case <-time.After(stopGrace):
		}
	}
	return errInterrupted
}

// failure describes what a cell panicked with. An ordinary error needs no stack.
func failure(recovered any) error {
	err, isError := recovered.(error)
	if _, isBug := recovered.(runtime.Error); recovered == nil || isError && !isBug {
		return err
	}
	return fmt.Errorf("panic: %v\n\n%s", recovered, debug.Stack())
}

// result belongs to the goroutine of the running cell, and then to Run.
var result []any

// Result gives the values of the running cell's last expression, which are
// displayed when the cell has ended.
func Result(values ...any) { result = values }

// Check fails the running cell if err is not nil, by a panic with err.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
