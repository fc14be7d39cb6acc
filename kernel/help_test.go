package kernel_test

import (
	"fmt"
	"slices"
	"testing"
)

func TestCursorsCountCodePoints(t *testing.T) {
	c := start(t)
	c.run("größe := 1.5")
	const before, after = "%who\ns := \"😀年\"; grö", " + 1"
	cursor := len([]rune(before))
	m := c.request(c.shell, "complete_request", object{"code": before + after, "cursor_pos": cursor})
	if !slices.Equal(m.Matches, []string{"größe"}) || m.Start != cursor-3 || m.End != cursor {
		t.Errorf("the completions are %q from %d to %d, with the cursor at %d", m.Matches, m.Start, m.End, cursor)
	}
	m = c.request(c.shell, "inspect_request", object{"code": before + "ße" + after, "cursor_pos": cursor})
	wantContains(t, fmt.Sprint(m.Data["text/plain"]), "größe", "float64")
}

func TestAQuestionMarkShowsDocumentation(t *testing.T) {
	c := start(t)
	for code, want := range map[string]string{"strings.Repeat?": "count int", "?stonet.Fit": "cfg ", "absent?": "Nothing is called absent"} {
		pages := c.run(code).Payload
		if len(pages) != 1 {
			t.Fatalf("%s gives %d pages", code, len(pages))
		}
		wantContains(t, fmt.Sprint(pages[0].Data["text/plain"]), want)
	}
	if m := c.request(c.shell, "inspect_request", object{"code": "absent", "cursor_pos": 3}); m.Status != "ok" || m.Found {
		t.Errorf("inspecting an unknown name gives %+v", m)
	}
}
