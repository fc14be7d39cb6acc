package kernel

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stonotes/stonotes/internal/eval/worker"
	"github.com/stonotes/stonotes/internal/progress"
)

// outputArea keeps a cell's outputs as a front end does.
type outputArea struct {
	ids, texts []string
	states     []string // what it has shown, one after the other
}

func (a *outputArea) receive(msgType string, content object) {
	id, text := "", ""
	if data, ok := content["data"].(object); ok {
		id, _ = content["transient"].(object)["display_id"].(string)
		text = data["text/plain"].(string)
	}
	switch msgType {
	case "clear_output":
		a.ids, a.texts = nil, nil
	case "update_display_data":
		a.texts[slices.Index(a.ids, id)] = text
	case "stream":
		text = content["text"].(string)
		fallthrough
	default:
		a.ids, a.texts = append(a.ids, id), append(a.texts, text)
	}
	a.states = append(a.states, strings.Join(a.texts, "|"))
}

func TestProgressLine(t *testing.T) {
	const step = 200 * time.Millisecond
	fit := func(steps int64) func(*cellOutput) {
		return func(o *cellOutput) {
			for done := range steps {
				o.add(worker.Event{Kind: worker.Progress, Progress: progress.Update{Task: "Fit", Done: done, Total: steps}})
				time.Sleep(step)
			}
			o.add(worker.Event{Kind: worker.Progress, Progress: progress.Update{Task: "Fit", Finished: true}})
		}
	}
	say := func(o *cellOutput) { o.add(worker.Event{Kind: worker.Stdout, Text: "text"}) }
	wipe := func(o *cellOutput) { o.add(worker.Event{Kind: worker.Clear}) }
	pause := func(*cellOutput) { time.Sleep(2 * step) }
	type cell []func(*cellOutput)

	for name, test := range map[string]struct {
		cell cell
		want []string
	}{
		"short work shows nothing":       {cell{fit(2), pause, fit(2)}, nil},
		"a lone line is cleared away":    {cell{fit(4)}, []string{"Fit, 50% (1s)", "Fit, 75% (1s)", ""}},
		"it makes way for the result":    {cell{fit(3), say}, []string{"Fit, 66% (1s)", "", "text"}},
		"short tasks in a row share it":  {cell{fit(1), fit(1), fit(1), fit(1)}, []string{"Fit, 0% (1s)", "Fit, 0% (1s)", ""}},
		"after text it is emptied, once": {cell{say, fit(3), pause, fit(3)}, []string{"text", "text|Fit, 66% (1s)", "text|", "text|Fit, 66% (1s)", "text|"}},
		"it outlives a clear":            {cell{say, fit(3), wipe, fit(1)}, []string{"text", "text|Fit, 66% (1s)", "", "Fit, 0% (1s)", ""}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var area outputArea
			o := newCellOutput(1, area.receive)
			for _, do := range test.cell {
				do(o)
			}
			o.close()
			time.Sleep(time.Minute)
			if !slices.Equal(area.states, test.want) {
				t.Errorf("%s: the cell showed %q, want %q", name, area.states, test.want)
			}
		})
	}
}
