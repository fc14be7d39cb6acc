package kernel

import (
	"crypto/rand"
	"fmt"
	"html"
	"time"

	"github.com/stonotes/stonotes/internal/eval/worker"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/kernel/display"
)

const (
	progressDelay  = 500 * time.Millisecond // shorter work shows no line
	progressLinger = 300 * time.Millisecond // a task that follows so soon continues the line
)

// progressLine is a cell's one line of progress.
//
// Jupyter cannot remove a single output. A line that is the cell's only output
// is cleared away; any other is emptied, and used again by later tasks.
type progressLine struct {
	publish func(msgType string, content object)
	after   func(time.Duration, func())

	latest  progress.Update
	updates int
	since   time.Time // when the present spell of work began; zero outside one
	due     bool      // the spell has lasted long enough to be shown

	id         string // of the line's output; "" if there is none
	visible    bool
	hasCompany bool // the cell has other output
}

func (l *progressLine) update(u progress.Update) {
	l.latest = u
	l.updates++
	if u.Finished {
		updates := l.updates
		l.after(progressLinger, func() {
			if l.updates == updates {
				l.hide()
			}
		})
		return
	}
	if l.since.IsZero() {
		since := time.Now()
		l.since = since
		l.after(progressDelay, func() {
			if l.due = l.due || l.since.Equal(since); l.due && !l.latest.Finished {
				l.draw()
			}
		})
	}
	if l.due {
		l.draw()
	}
}

// makeWay prepares for another output of the cell.
func (l *progressLine) makeWay(e worker.Event) {
	switch e.Kind {
	case worker.Update: // it may be in another cell
	case worker.Clear:
		if e.Wait {
			l.empty() // no next output may ever come
		}
		l.id, l.visible, l.hasCompany = "", false, l.hasCompany && e.Wait
	default:
		if l.latest.Finished && !l.hasCompany {
			l.hide()
		}
		l.hasCompany = true
	}
}

func (l *progressLine) hide() {
	l.since, l.due = time.Time{}, false
	if l.id != "" && !l.hasCompany {
		l.publish("clear_output", object{"wait": false})
		l.id, l.visible = "", false
	}
	l.empty()
}

func (l *progressLine) empty() {
	if l.visible {
		l.send(display.MIMEMap{display.MIMETypeText: ""})
		l.visible = false
	}
}

func (l *progressLine) draw() {
	u := l.latest
	label, fill, amount := u.Task, "", ""
	if u.Stage != "" {
		label += ": " + u.Stage
	}
	if u.Total > 0 {
		fill = fmt.Sprintf(` value="%d" max="%d"`, u.Done, u.Total)
		amount = fmt.Sprintf(", %d%%", 100*u.Done/u.Total)
	}
	text := fmt.Sprintf("%s%s (%v)", label, amount, time.Since(l.since).Round(time.Second))
	l.send(display.MIMEMap{
		display.MIMETypeText: text,
		display.MIMETypeHTML: `<progress style="vertical-align:middle"` + fill + "></progress> " + html.EscapeString(text),
	})
	l.visible = true
}

func (l *progressLine) send(data display.MIMEMap) {
	kind := worker.Update
	if l.id == "" {
		kind, l.id = worker.Display, "progress-"+rand.Text()
	}
	l.publish(translate(worker.Event{Kind: kind, Data: data, Metadata: display.MIMEMap{}, DisplayID: l.id}, 0))
}
