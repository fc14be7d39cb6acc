// Package kernel is the Jupyter kernel of stonotes. It speaks the messaging
// protocol and leaves the cells to a child process, whose loss it survives.
//
// Cells produce rich output through package
// [github.com/stonotes/stonotes/kernel/display].
package kernel

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"github.com/stonotes/stonotes/internal/eval/worker"
	"github.com/stonotes/stonotes/kernel/internal/wire"
)

// Serve runs a kernel on the sockets that a Jupyter connection file names. It
// returns nil after a shutdown request, when ctx is canceled, or when the
// Jupyter that started it has gone. Meanwhile an interrupt signal stops the
// running cell and not the program.
//
// The child process is the same program, started again with the same arguments.
// There Serve runs the cells and never returns, so call it before anything that
// must not happen twice.
func Serve(ctx context.Context, connectionFile string) error {
	worker.Main()
	if err := serve(ctx, connectionFile); err != nil {
		return fmt.Errorf("kernel: %w", err)
	}
	return nil
}

type kernel struct {
	*channels
	worker   *worker.Client
	stopper  *stopper
	shutdown context.CancelFunc
	lastCell atomic.Pointer[wire.Message] // output between cells appears under it

	// Only the shell's goroutine uses these.
	count   int
	history history
	doomed  int // how many of the queued requests were sent before a cell failed
}

func serve(ctx context.Context, connectionFile string) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer signal.Stop(signals)

	connection, err := wire.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	k := new(kernel)
	ctx, k.shutdown = context.WithCancel(ctx)
	defer k.shutdown()
	orphaned := watchJupyter(ctx)
	if k.channels, err = listen(ctx, connection); err != nil {
		return err
	}
	defer k.close()
	if k.worker, err = worker.Start(worker.Config{Args: os.Args[1:], Background: k.publishBackground}); err != nil {
		return err
	}
	k.stopper = &stopper{kill: k.worker.Kill}

	shellDone := make(chan struct{})
	go func() {
		defer close(shellDone)
		k.serveShell(ctx)
	}()
	for {
		select {
		case <-signals:
			k.stopper.stop()
		case m := <-k.control.requests:
			k.handle(m, k.control, func() any { return k.answerControl(m) })
		case <-orphaned:
			orphaned = nil
			k.shutdown()
		case <-ctx.Done():
			k.worker.Close()
			<-shellDone
			return nil
		}
	}
}

// slowJoiner is how long the first request waits for someone to subscribe to its output.
const slowJoiner = time.Second

func (k *kernel) serveShell(ctx context.Context) {
	for first := true; ; first = false {
		select {
		case <-ctx.Done():
			return
		case m := <-k.shell.requests:
			request, end := k.stopper.begin(ctx)
			if first {
				select {
				case <-k.iopub.Subscribed():
				case <-time.After(slowJoiner):
				}
			}
			k.handle(m, k.shell, func() any { return k.answerShell(request, m) })
			end()
		}
	}
}

// handle sends the answer to a request, unless that is nil, between the two
// status messages that the protocol asks for.
func (k *kernel) handle(m *wire.Message, from *inbox, answer func() any) {
	k.publish(m, "status", object{"execution_state": "busy"})
	if content := answer(); content != nil {
		k.reply(from, m, content)
	}
	k.publish(m, "status", object{"execution_state": "idle"})
	if m.Type == "shutdown_request" {
		k.shutdown()
	}
}
