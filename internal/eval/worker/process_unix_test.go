//go:build unix

package worker

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestPrograms(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "script"), []byte(`echo "$1"; echo b >&2; exec sleep "$2"`), 0o600); err != nil {
		t.Fatal(err)
	}
	w := start(t, Config{Dir: dir})
	if events := w.run("$sh script a;* 0\nfmt.Print(\"c\")"); events.text(Stdout) != "a;*\nc" || events.text(Stderr) != "b\n" {
		t.Errorf("the output is %+v", events)
	}
	w.fail("$false", commandError, "exit status 1", nil)
	w.fail("$sh script a 3600", Interrupted, "", func(stop func()) { stop() })
}

func TestAWorkerThatIgnoresStopIsKilledAfterTheGrace(t *testing.T) {
	w := start(t, Config{StopGrace: time.Millisecond})
	w.fail(`fmt.Print("running"); select {}`, WorkerLost, "ignored Stop", func(stop func()) {
		_ = w.current().cmd.Process.Signal(syscall.SIGSTOP)
		var status syscall.WaitStatus
		_, _ = syscall.Wait4(w.current().cmd.Process.Pid, &status, syscall.WUNTRACED, nil)
		stop()
	})
	w.expect("1", "1")
}
