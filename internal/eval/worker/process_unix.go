//go:build unix

package worker

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// prepare lets the worker inherit files, and returns their descriptors there.
// The worker gets a session of its own, so that a signal meant for the parent
// does not reach it and the programs that cells start can be ended with it.
func prepare(cmd *exec.Cmd, files ...*os.File) ([]uintptr, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.ExtraFiles = files
	descriptors := make([]uintptr, len(files))
	for i := range files {
		descriptors[i] = uintptr(3 + i)
	}
	return descriptors, nil
}

// tether returns a function that ends the programs that a worker leaves behind.
func tether(worker *os.Process) (release func()) {
	group := worker.Pid
	return func() { _ = syscall.Kill(-group, syscall.SIGKILL) } // mostly there are none
}

// adopt opens an inherited descriptor, and keeps it from the worker's own children.
func adopt(descriptor uintptr, name string) *os.File {
	syscall.CloseOnExec(int(descriptor))
	return os.NewFile(descriptor, name)
}

// exitOrphaned ends the worker and its programs when the parent has gone.
func exitOrphaned() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(0)
}

// awaitEmpty waits until all that was written to the pipe has been read.
func (p pipe) awaitEmpty(ctx context.Context) {
	raw, err := p.r.SyscallConn()
	for unread := true; err == nil && unread && ctx.Err() == nil; {
		time.Sleep(stdinPoll)
		err = raw.Control(func(fd uintptr) {
			n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			unread = n > 0 || errors.Is(err, unix.EINTR)
		})
	}
}
