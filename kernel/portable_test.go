package kernel_test

import (
	"os"
	"os/exec"
	"testing"
)

// zmq4's module also holds a binding to the native library, which must stay out.
func TestNoSystemNeedsANativeLibrary(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}", ".")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1"), t.Output()
		if out, err := list.Output(); err != nil || len(out) > 0 {
			t.Errorf("on %s the kernel uses cgo in %q (%v)", system, out, err)
		}
	}
}
