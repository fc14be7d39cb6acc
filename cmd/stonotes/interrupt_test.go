//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCtrlCEndsARunAndReplacesNoResult(t *testing.T) {
	dir := t.TempDir()
	source, output := filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "a.html")
	interrupt := func(word string) string {
		t.Helper()
		if err := writeNotebook(source, "## code\nfmt.Println(`"+word+"`)\nfor {}\n## code\nfmt.Println(6 * 7)"); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), program(t), "run", source, "-o", output, "--allow-errors")
		pipe, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(pipe); lines.Scan(); {
			if lines.Text() != word {
				t.Errorf("the run went on to print %q", lines.Text())
			}
			_ = cmd.Process.Signal(os.Interrupt)
		}
		if status := exitStatus(cmd.Wait()); status != statusInterrupted {
			t.Errorf("exit status %d, want %d", status, statusInterrupted)
		}
		page, _ := os.ReadFile(output)
		return string(page)
	}

	first := interrupt("first")
	if !strings.Contains(first, "\nfirst\n") {
		t.Errorf("what the run had printed was not saved:\n%s", first)
	}
	if interrupt("second") != first {
		t.Error("an interrupted run replaced the earlier result")
	}
}
