package worker

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestWhoAndReset(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "Zoë Stats", "inside"), 0o700); err != nil {
		t.Fatal(err)
	}
	w := start(t, Config{Dir: dir})
	w.run("%cd Zoë Stats\nx, names := 1.5, []string{}")
	events := w.run("%who\n%reset\n%who\n%cd inside\ny := 2; y")
	if got, want := events.text(Stdout), "names  []string\nx      float64\nThere are no variables.\n"; got != want || events.text(Result) != "2" {
		t.Errorf("the output is %+v, want %q", events, want)
	}
}

func TestTime(t *testing.T) {
	w := start(t, Config{})
	for _, code := range []string{"%time 6 * 7", "%time\nx := 6\nx * 7", "%%time\n42"} {
		events := w.run(code)
		if !regexp.MustCompile(`^Wall time: [0-9.m]{1,7}[nµm]?s\n$`).MatchString(events.text(Stdout)) || events.text(Result) != "42" {
			t.Errorf("%q gives %+v", code, events)
		}
	}
}

func TestHelpNamesEveryCommand(t *testing.T) {
	w := start(t, Config{})
	text := w.run("%help").text(Stdout)
	for _, name := range commandNames {
		c, err := w.Complete(t.Context(), name[:3], 3)
		if !strings.Contains(text, name) || err != nil || len(c.Matches) != 1 || c.Matches[0].Text != name {
			t.Errorf("%s is missing from the help or from the completions %+v (%v)", name, c, err)
		}
	}
}

func TestAFailedCommandStopsItsCell(t *testing.T) {
	w := start(t, Config{})
	for command, want := range map[string]string{
		"%tim":             `did you mean "%time"?`,
		"\n%cd nowhere":    "line 2: chdir nowhere",
		"%reset all":       "takes no argument",
		"$":                "name a program",
		"$no-such-program": "no-such-program",
	} {
		if events := w.fail(command+"\nfmt.Print(1)", commandError, want, nil); len(events) > 0 {
			t.Errorf("after %q the cell ran", command)
		}
	}
}
