package kernel

import (
	"sync"
	"time"

	"github.com/stonotes/stonotes/internal/eval/worker"
	"github.com/stonotes/stonotes/kernel/display"
)

// cellOutput publishes the events of one cell.
type cellOutput struct {
	count   int
	publish func(msgType string, content object)

	mu     sync.Mutex
	closed bool
	line   progressLine

	// These are read after close.
	pages      []object
	resultText *string
}

func newCellOutput(count int, publish func(string, object)) *cellOutput {
	o := &cellOutput{count: count, publish: publish, pages: []object{}}
	o.line = progressLine{publish: publish, after: o.after}
	return o
}

// after is time.AfterFunc for an f that needs the lock and an open cell.
func (o *cellOutput) after(d time.Duration, f func()) {
	time.AfterFunc(d, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if !o.closed {
			f()
		}
	})
}

func (o *cellOutput) add(e worker.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	switch e.Kind {
	case worker.Progress:
		o.line.update(e.Progress)
		return
	case worker.Page:
		o.pages = append(o.pages, object{"source": "page", "data": e.Data, "start": 0})
		return
	case worker.Result:
		text, _ := e.Data[display.MIMETypeText].(string)
		o.resultText = &text
	}
	o.line.makeWay(e)
	o.publish(translate(e, o.count))
}

// asking prepares for a question, which the front end keeps among the outputs.
func (o *cellOutput) asking() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.line.hasCompany = true
}

func (o *cellOutput) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.line.hide()
	o.closed = true
}

// publishBackground shows what goroutines put out between cells.
func (k *kernel) publishBackground(e worker.Event) {
	if cell := k.lastCell.Load(); cell != nil && e.Kind != worker.Progress {
		msgType, content := translate(e, 0)
		k.publish(cell, msgType, content)
	}
}

func translate(e worker.Event, count int) (msgType string, content object) {
	switch e.Kind {
	case worker.Stdout:
		return "stream", object{"name": "stdout", "text": e.Text}
	case worker.Stderr:
		return "stream", object{"name": "stderr", "text": e.Text}
	case worker.Clear:
		return "clear_output", object{"wait": e.Wait}
	case worker.Result:
		return "execute_result", object{"execution_count": count, "data": e.Data, "metadata": e.Metadata}
	}
	transient := object{}
	if e.DisplayID != "" {
		transient["display_id"] = e.DisplayID
	}
	msgType = "display_data"
	if e.Kind == worker.Update {
		msgType = "update_display_data"
	}
	return msgType, object{"data": e.Data, "metadata": e.Metadata, "transient": transient}
}
