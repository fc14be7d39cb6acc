package worker

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

// throttled returns what is left of the events that produce adds, on a fake clock.
func throttled(t *testing.T, uncapped bool, produce func(add func(Event))) (events transcript) {
	synctest.Test(t, func(*testing.T) {
		output := newThrottle(events.add, uncapped)
		produce(output.add)
		output.direct(nil)
	})
	return events
}

func TestTextIsBatchedButNotHeldBack(t *testing.T) {
	events := throttled(t, false, func(add func(Event)) {
		for range 10_000 { // one second
			add(Event{Kind: Stdout, Text: "o"})
			add(Event{Kind: Stderr, Text: "e"})
			time.Sleep(100 * time.Microsecond)
		}
	})
	if n := len(events); n < 20 || n > 21*fullBatch {
		t.Errorf("a second of printing made %d events", n)
	}
	if events.text(Stdout) != strings.Repeat("o", 10_000) || events.text(Stderr) != strings.Repeat("e", 10_000) {
		t.Error("batching changed the text")
	}
}

func TestAFloodKeepsItsStartAndEnd(t *testing.T) {
	for name, line := range map[string]string{"short lines": "\n", "long lines": strings.Repeat("年", 20) + "\n", "one line": "年年"} {
		var all strings.Builder
		flood := func(add func(Event)) {
			all.Reset()
			for i := range 100_000 {
				add(Event{Kind: Stdout, Text: strconv.Itoa(i) + line})
				all.WriteString(strconv.Itoa(i) + line)
			}
			add(Event{Kind: Stderr, Text: "a warning"})
		}
		if events := throttled(t, true, flood); events.text(Stdout) != all.String() {
			t.Errorf("%s: uncapped output is not whole", name)
		}
		events := throttled(t, false, flood)
		out, notes := events.text(Stdout), events.text(Stderr)
		if len(out) > maxTextBytes+tailBytes || strings.Count(out, "\n") > maxTextLines+tailBytes || !utf8.ValidString(out) {
			t.Errorf("%s: %d bytes in %d lines got through", name, len(out), strings.Count(out, "\n"))
		}
		if !strings.HasPrefix(all.String(), out[:100_000]) || !strings.HasSuffix(out, "99999"+line) {
			t.Errorf("%s: the start or the end is lost", name)
		}
		if want := fmt.Sprintf("[%d bytes were left out.]", all.Len()-len(out)); !strings.Contains(notes, want) || !strings.Contains(notes, "a warning") {
			t.Errorf("%s: standard error is %q, want %s", name, notes, want)
		}
	}
}

func TestAFloodOfDisplaysIsCounted(t *testing.T) {
	events := throttled(t, false, func(add func(Event)) {
		for range maxDisplays + 7 {
			add(Event{Kind: Display})
		}
		add(Event{Kind: Result})
	})
	if len(events.of(Display)) != maxDisplays || len(events.of(Result)) != 1 || !strings.Contains(events.text(Stderr), "[7 more outputs") {
		t.Errorf("%d displays got through, with the notes %q", len(events.of(Display)), events.text(Stderr))
	}
}

func TestAnAnimationIsThinnedAndEndsOnItsLastFrame(t *testing.T) {
	events := throttled(t, false, func(add func(Event)) {
		for i := range 100_000 {
			add(Event{Kind: Clear, Wait: true})
			add(Event{Kind: Stdout, Text: fmt.Sprintln(i)})
			add(Event{Kind: Display})
			add(Event{Kind: Update, DisplayID: "a", Metadata: map[string]any{"frame": i}})
		}
	})
	last := events[len(events)-4:]
	if len(events) > 3*promptFrames || last[0].Kind != Clear || last[1].Text != "99999\n" || last[3].Metadata["frame"] != 99999 {
		t.Errorf("%d events end with %+v", len(events), last)
	}
}
