package kernel

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/worker"
	"github.com/stonotes/stonotes/internal/version"
	"github.com/stonotes/stonotes/kernel/internal/wire"
)

// answerShell returns the content of the reply to m, or nil if it has none.
func (k *kernel) answerShell(ctx context.Context, m *wire.Message) any {
	doomed := k.doomed > 0
	k.doomed = max(k.doomed-1, 0)
	switch m.Type {
	case "execute_request":
		if doomed {
			return object{"status": "aborted", "execution_count": k.count}
		}
		return answer(m, func(r executeRequest) (object, error) { return k.execute(ctx, m, r), nil })
	case "complete_request":
		return answer(m, func(r cursorRequest) (object, error) { return k.complete(ctx, r) })
	case "inspect_request":
		return answer(m, func(r cursorRequest) (object, error) { return k.inspect(ctx, r) })
	case "is_complete_request":
		return answer(m, func(r struct{ Code string }) (object, error) { return isComplete(r.Code), nil })
	case "history_request":
		return answer(m, k.history.find)
	case "comm_info_request":
		return object{"status": "ok", "comms": object{}}
	case "comm_open": // there are no targets, and the protocol says to close at once
		if r, err := parse[commMessage](m); err == nil {
			k.publish(m, "comm_close", object{"comm_id": r.ID, "data": object{}})
		}
		return nil
	}
	return k.answerControl(m)
}

type commMessage struct {
	ID string `json:"comm_id"`
}

// answerControl is answerShell for the requests that need not wait for a cell.
func (k *kernel) answerControl(m *wire.Message) any {
	switch m.Type {
	case "kernel_info_request":
		return kernelInfo()
	case "interrupt_request":
		k.stopper.stop()
		return object{"status": "ok"}
	case "shutdown_request":
		return answer(m, func(r struct{ Restart bool }) (object, error) {
			return object{"status": "ok", "restart": r.Restart}, nil
		})
	}
	if strings.HasSuffix(m.Type, "_request") {
		return failure(errors.New(m.Type + " is not supported on this channel"))
	}
	return nil
}

// answer passes the content of m to respond, and turns any error into a reply.
func answer[Request any](m *wire.Message, respond func(Request) (object, error)) object {
	request, err := parse[Request](m)
	if err != nil {
		return failure(err)
	}
	reply, err := respond(request)
	if err != nil {
		return failure(err)
	}
	return reply
}

func failure(err error) object {
	e, ok := errors.AsType[*worker.Error](err)
	if !ok {
		e = &worker.Error{Name: "RequestError", Message: err.Error(), Trace: []string{err.Error()}}
	}
	return object{"status": "error", "ename": e.Name, "evalue": e.Message, "traceback": e.Trace}
}

func kernelInfo() object {
	goVersion := strings.TrimPrefix(runtime.Version(), "go")
	return object{
		"status":                 "ok",
		"protocol_version":       wire.Version,
		"implementation":         "stonotes",
		"implementation_version": version.String(),
		"banner":                 "stonotes " + version.String() + ", Go " + goVersion + ". Type %help for help.",
		"debugger":               false,
		"help_links": []object{
			{"text": "A Tour of Go", "url": "https://go.dev/tour/"},
			{"text": "Go's Standard Library", "url": "https://pkg.go.dev/std"},
			{"text": "Gonum", "url": "https://pkg.go.dev/gonum.org/v1/gonum"},
		},
		"language_info": object{
			"name":            "go",
			"version":         goVersion,
			"mimetype":        "text/x-go",
			"file_extension":  ".go",
			"codemirror_mode": "go",
			"pygments_lexer":  "go",
		},
	}
}
