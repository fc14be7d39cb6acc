package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this binary on PATH as stonotes, which saves linking it twice.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"stonotes": main})
}

// program returns the path of the stonotes under test.
func program(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("stonotes")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// TestScripts runs testdata/*.txtar, each in a home of its own and with nothing
// but stonotes on PATH. $STONOTES is its path, and $FULLPATH the usual PATH.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("STONOTES", program(t))
			env.Setenv("FULLPATH", os.Getenv("PATH"))
			env.Setenv("PATH", filepath.Dir(program(t)))
			for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
				env.Setenv(name, filepath.Join(env.WorkDir, "home"))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// notebook NAME makes NAME.ipynb from NAME.cells.
			"notebook": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(writeNotebook(ts.MkAbs(args[0]+".ipynb"), ts.ReadFile(args[0]+".cells")))
			},
			// status N PROGRAM ARGS... is exec for a program that must exit with status N.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := exitStatus(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
		},
	})
}

func exitStatus(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

// writeNotebook writes a notebook whose cells each follow a line "## TYPE TAG...".
func writeNotebook(path, text string) error {
	var cells []map[string]any
	for _, part := range strings.Split("\n"+text, "\n## ")[1:] {
		header, source, _ := strings.Cut(part, "\n")
		words := strings.Fields(header)
		cells = append(cells, map[string]any{
			"cell_type": words[0],
			"metadata":  map[string][]string{"tags": words[1:]},
			"source":    strings.TrimSpace(source),
		})
	}
	content, err := json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 5, "cells": cells})
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// succeed runs cmd and returns its standard output.
func succeed(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, stderr.Bytes())
	}
	return string(out)
}
