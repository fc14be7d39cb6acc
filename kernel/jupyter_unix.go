//go:build unix

package kernel

import (
	"context"
	"os"
	"time"
)

// watchJupyter returns a channel that is closed when the Jupyter that started
// this process has ended. A kernel that was started by hand is not watched.
func watchJupyter(ctx context.Context) <-chan struct{} {
	if os.Getenv("JPY_PARENT_PID") == "" {
		return nil
	}
	parent, gone := os.Getppid(), make(chan struct{})
	go func() {
		for tick := time.Tick(time.Second); os.Getppid() == parent; {
			select {
			case <-tick:
			case <-ctx.Done():
				return
			}
		}
		close(gone)
	}()
	return gone
}
