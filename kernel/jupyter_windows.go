package kernel

import (
	"context"
	"os"
	"strconv"
	"syscall"
)

// watchJupyter returns a channel that is closed when the Jupyter that started
// this process has ended. A kernel that was started by hand is not watched.
func watchJupyter(ctx context.Context) <-chan struct{} {
	handle, err := strconv.ParseUint(os.Getenv("JPY_PARENT_PID"), 10, 64) // on Windows, an inherited handle
	if err != nil {
		return nil
	}
	gone := make(chan struct{})
	go func() {
		for ctx.Err() == nil {
			const milliseconds = 1000
			event, err := syscall.WaitForSingleObject(syscall.Handle(handle), milliseconds)
			if err != nil {
				return
			}
			if event == syscall.WAIT_OBJECT_0 {
				close(gone)
				return
			}
		}
	}()
	return gone
}
