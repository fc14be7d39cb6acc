package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/stonotes/stonotes/internal/eval/help"
	"github.com/stonotes/stonotes/internal/magic"
)

// Client runs cells in a worker, and replaces the worker when it is lost. Its
// methods may be called from any goroutine; all but Kill and Close take turns.
type Client struct {
	cfg    Config
	output *throttle

	turn sync.Mutex // held for the whole of a call to the worker
	dir  string     // where the next worker starts
	loss *Error     // of a worker that ended outside a cell, until a cell reports it

	mu      sync.Mutex
	process *process // nil after Close
}

var errClosed = errors.New("the worker has been closed")

// Start launches a worker without waiting for it to be ready. The running
// binary must call [Main].
func Start(cfg Config) (*Client, error) {
	c := &Client{cfg: cfg, output: newThrottle(cfg.Background, cfg.Uncapped), dir: cfg.Dir}
	var err error
	if c.process, err = spawn(cfg, c.dir, c.output); err != nil {
		return nil, err
	}
	return c, nil
}

// Execute runs a cell. It passes the output to emit in order, one event at a
// time, and never after it has returned. Canceling ctx is Stop. The error is
// nil or an [*Error].
func (c *Client) Execute(ctx context.Context, req Request, emit func(Event)) error {
	c.turn.Lock()
	defer c.turn.Unlock()
	c.output.direct(emit)
	defer c.output.direct(c.cfg.Background)

	cell := magic.Cut(req.Code)
	for {
		// Only a new process frees all that the old cells held, so %reset is done here.
		i := slices.IndexFunc(cell.Commands, func(m magic.Command) bool { return m.Name == resetCommand && m.Arg == "" })
		if i < 0 {
			return c.run(ctx, req, cell)
		}
		if err := c.run(ctx, req, magic.Cell{Commands: cell.Commands[:i]}); err != nil {
			return err
		}
		if _, err := c.replace(); err != nil {
			return newError(WorkerLost, err.Error())
		}
		cell.Commands = cell.Commands[i+1:]
	}
}

func (c *Client) run(ctx context.Context, req Request, cell magic.Cell) error {
	p, err := c.live()
	if err != nil {
		return newError(WorkerLost, err.Error())
	}
	if c.loss != nil {
		c.output.add(Event{Kind: Stderr, Text: "Since the last cell, " + c.loss.Message + "\n"})
		c.loss = nil
	}
	r, lost := c.call(ctx, p, request{Op: opExecute, Count: req.Count, Cell: cell}, req)
	if lost != nil {
		// If no worker starts now, the next cell tries again and says why.
		if _, err := c.replace(); errors.Is(err, errClosed) {
			return newError(WorkerLost, err.Error())
		}
		return lost
	}
	if r.Dir != "" {
		c.dir = r.Dir
	}
	if r.Error != nil {
		return r.Error
	}
	return nil
}

// Complete returns the completions at a byte offset of code.
func (c *Client) Complete(ctx context.Context, code string, offset int) (help.Completion, error) {
	r, err := c.query(ctx, request{Op: opComplete, Code: code, Offset: offset})
	return r.Completion, err
}

// Inspect returns help on the name at a byte offset of code, or "" if there is none.
func (c *Client) Inspect(ctx context.Context, code string, offset int) (string, error) {
	r, err := c.query(ctx, request{Op: opInspect, Code: code, Offset: offset})
	return r.Help, err
}

// Variables returns the variables that cells have declared, sorted by name.
func (c *Client) Variables(ctx context.Context) ([]Variable, error) {
	r, err := c.query(ctx, request{Op: opVariables})
	return r.Variables, err
}

func (c *Client) query(ctx context.Context, req request) (reply, error) {
	c.turn.Lock()
	defer c.turn.Unlock()
	p, err := c.live()
	if err != nil {
		return reply{}, err
	}
	r, lost := c.call(ctx, p, req, Request{})
	if lost != nil {
		return reply{}, lost
	}
	if r.Error != nil {
		return reply{}, r.Error
	}
	return r, nil
}

// call sends a request and waits for its reply, or for the worker's end.
func (c *Client) call(ctx context.Context, p *process, req request, cell Request) (reply, *Error) {
	if ctx.Err() != nil {
		return reply{Error: errInterrupted()}, nil
	}
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	p.send(req)

	stop := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case r := <-p.replies:
			return r, nil
		case q := <-p.questions:
			go func() { p.send(request{Op: opAnswer, Answer: cell.answer(asking, q)}) }()
		case <-stop:
			stop = nil
			p.send(request{Op: opStop})
			if c.cfg.StopGrace > 0 {
				overdue = time.After(c.cfg.StopGrace)
			}
		case <-overdue:
			p.kill()
		case <-p.ended:
			return reply{}, p.loss
		}
	}
}

func (r Request) answer(ctx context.Context, q question) answer {
	if r.Input == nil {
		return answer{ID: q.ID, Failure: "nobody is there to answer; set the value in the cell instead"}
	}
	text, err := r.Input(ctx, q.Prompt, q.Password)
	if err != nil {
		return answer{ID: q.ID, Failure: err.Error()}
	}
	return answer{ID: q.ID, Text: text}
}

func errInterrupted() *Error { return newError(Interrupted, "the cell was stopped") }

// live returns the worker, after replacing it if it has ended.
func (c *Client) live() (*process, error) {
	p := c.current()
	if p == nil {
		return nil, errClosed
	}
	select {
	case <-p.ended:
		c.loss = p.loss
		return c.replace()
	default:
		return p, nil
	}
}

func (c *Client) current() *process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.process
}

func (c *Client) replace() (*process, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.process == nil {
		return nil, errClosed
	}
	c.process.kill()
	<-c.process.ended
	p, err := spawn(c.cfg, c.dir, c.output)
	if err != nil && c.dir != c.cfg.Dir { // the folder that a cell moved to may be gone
		c.dir = c.cfg.Dir
		p, err = spawn(c.cfg, c.dir, c.output)
	}
	if err != nil {
		return nil, err
	}
	c.process = p
	return p, nil
}

// Kill ends the worker by force, for a cell that ignores Stop. The running cell
// fails with [WorkerLost], and the next one gets a new worker.
func (c *Client) Kill() {
	if p := c.current(); p != nil {
		p.kill()
	}
}

// Close ends the worker and the programs that it started, and waits for that.
func (c *Client) Close() {
	c.mu.Lock()
	p := c.process
	c.process = nil
	c.mu.Unlock()
	if p != nil {
		p.kill()
		<-p.ended
		c.output.flush()
	}
}
