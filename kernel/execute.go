package kernel

import (
	"context"
	"time"

	"github.com/stonotes/stonotes/internal/eval/worker"
	"github.com/stonotes/stonotes/kernel/display"
	"github.com/stonotes/stonotes/kernel/internal/wire"
)

type executeRequest struct {
	Code            string
	Silent          bool
	StoreHistory    *bool             `json:"store_history"` // nil means true
	StopOnError     *bool             `json:"stop_on_error"` // nil means true
	AllowStdin      bool              `json:"allow_stdin"`
	UserExpressions map[string]string `json:"user_expressions"`
}

func (k *kernel) execute(ctx context.Context, m *wire.Message, r executeRequest) object {
	stored := !r.Silent && (r.StoreHistory == nil || *r.StoreHistory)
	if stored {
		k.count++
	}
	publish := func(string, object) {}
	if !r.Silent {
		publish = func(msgType string, content object) { k.publish(m, msgType, content) }
		k.lastCell.Store(m)
	}
	publish("execute_input", object{"code": r.Code, "execution_count": k.count})

	out := newCellOutput(k.count, publish)
	request := worker.Request{Count: k.count, Code: r.Code}
	if r.AllowStdin {
		request.Input = func(ctx context.Context, prompt string, password bool) (string, error) {
			out.asking()
			return k.ask(ctx, m, prompt, password)
		}
	}
	answered := warnIfStopIsIgnored(ctx, out.add)
	err := k.worker.Execute(ctx, request, out.add)
	answered()
	out.close()
	if stored {
		k.history = append(k.history, historyEntry{line: k.count, code: r.Code, output: out.resultText})
	}

	if err == nil {
		return object{
			"status":           "ok",
			"execution_count":  k.count,
			"payload":          out.pages,
			"user_expressions": k.evaluate(ctx, r.UserExpressions),
		}
	}
	if !r.Silent && (r.StopOnError == nil || *r.StopOnError) {
		k.doomQueue()
	}
	reply := failure(err)
	publish("error", object{"ename": reply["ename"], "evalue": reply["evalue"], "traceback": reply["traceback"]})
	reply["execution_count"] = k.count
	return reply
}

// doomQueue marks the cells that are waiting behind one that failed. A cell can
// fail before the rest of a Run All has arrived, so it first waits for a lull.
// The client hears of the failure only afterwards, so nothing that it sends in
// response is dropped.
func (k *kernel) doomQueue() {
	const lull, patience = 50 * time.Millisecond, 10
	for range patience {
		before := len(k.shell.requests)
		time.Sleep(lull)
		if k.doomed = len(k.shell.requests); k.doomed == before {
			return
		}
	}
}

func (k *kernel) evaluate(ctx context.Context, expressions map[string]string) map[string]object {
	values := map[string]object{}
	for name, code := range expressions {
		value := object{"status": "ok", "data": display.MIMEMap{}, "metadata": display.MIMEMap{}}
		err := k.worker.Execute(ctx, worker.Request{Count: k.count, Code: code}, func(e worker.Event) {
			if e.Kind == worker.Result {
				value["data"], value["metadata"] = e.Data, e.Metadata
			}
		})
		if err != nil {
			value = failure(err)
		}
		values[name] = value
	}
	return values
}
