package worker

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// prepare lets the worker inherit files, and returns their handles. The worker
// gets a process group of its own, so that Ctrl-C reaches only the parent.
func prepare(cmd *exec.Cmd, files ...*os.File) ([]uintptr, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	handles := make([]uintptr, len(files))
	for i, f := range files {
		handles[i] = f.Fd()
		h := syscall.Handle(handles[i])
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, h)
	}
	return handles, nil
}

// tether puts the worker in a job, whose programs end when release is called or
// the parent ends. Where the system refuses that, the worker still ends by
// itself with its parent.
func tether(worker *os.Process) (release func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() {}
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pin runtime.Pinner // the call takes the address as a plain number
	pin.Pin(limits)
	defer pin.Unpin()
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	_ = worker.WithHandle(func(h uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(h)) })
	return func() { _ = windows.CloseHandle(job) }
}

// adopt opens an inherited handle, and keeps it from the worker's own children.
func adopt(handle uintptr, name string) *os.File {
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(handle, name)
}

// exitOrphaned ends the worker when the parent has gone; the job ends its programs.
func exitOrphaned() { os.Exit(0) }

// awaitEmpty waits until all that was written to the pipe has been read, which
// is what flushing a pipe means on Windows.
func (p pipe) awaitEmpty(context.Context) { _ = p.w.Sync() }
