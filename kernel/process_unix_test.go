//go:build unix

package kernel_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestStopBySignal(t *testing.T) {
	c := start(t)
	c.run("kept := 1")
	id := c.submit(`fmt.Print("running"); for {}`)
	c.awaitOutput(id, "stream", "running")
	c.check(c.cmd.Process.Signal(os.Interrupt))
	if got := c.finish(id).Ename; got != "Interrupted" {
		t.Errorf("the cell ends with %q", got)
	}
	c.expect("kept", "1")
}

func TestTheKernelEndsWithItsJupyter(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	c := startProgram(t, nil, "/bin/sh", "-c", `JPY_PARENT_PID=$$ "$0" kernel "$1" & wait`, self)
	c.check(c.cmd.Process.Kill())
	select {
	case <-c.exited: // which also waits for the kernel to let go of standard error
	case <-time.After(patience):
		t.Error("the kernel runs on")
		c.send(c.control, "shutdown_request", object{})
	}
}

// The worker and a program that it started hold a named pipe open, which ends
// when both have.
func TestNothingOutlivesAKilledKernel(t *testing.T) {
	c := start(t, "PATH="+os.Getenv("PATH"))
	fifo := filepath.Join(c.cmd.Dir, "fifo")
	c.check(syscall.Mkfifo(fifo, 0o600))
	c.check(os.WriteFile(filepath.Join(c.cmd.Dir, "script"), []byte("exec 3>fifo; echo running; exec sleep 600"), 0o600))
	fd, err := syscall.Open(fifo, syscall.O_RDONLY|syscall.O_NONBLOCK, 0)
	c.check(err)
	defer func() { _ = syscall.Close(fd) }()
	c.run("import \"os\"\nheld := must(os.OpenFile(\"fifo\", os.O_WRONLY, 0))")
	c.awaitOutput(c.submit("$sh script"), "stream", "running")

	c.check(c.cmd.Process.Kill())
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if n, err := syscall.Read(fd, make([]byte, 1)); n == 0 && err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("the worker or its program runs on")
		}
	}
}
