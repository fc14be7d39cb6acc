package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/stonotes/stonotes/kernel/internal/socket"
	"github.com/stonotes/stonotes/kernel/internal/wire"
)

// object is the content of an outgoing message.
type object = map[string]any

// logger writes to Jupyter's own log.
var logger = log.New(os.Stderr, "stonotes kernel: ", 0)

// channels are the kernel's five sockets.
type channels struct {
	codec                 *wire.Codec
	shell, control, stdin *inbox
	iopub                 *socket.Publisher
	sockets               []io.Closer
	dropped               atomic.Int64
}

// inbox is a socket with the authentic messages that have arrived on it.
type inbox struct {
	*socket.Router
	requests chan *wire.Message
}

// inboxSize exceeds the cells of any notebook, so that a failure can drop all that Run All has queued.
const inboxSize = 1 << 14

func listen(ctx context.Context, connection wire.Connection) (_ *channels, err error) {
	c := new(channels)
	if c.codec, err = wire.NewCodec(connection); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	if c.iopub, err = socket.NewPublisher(connection.Address(connection.IOPub)); err != nil {
		return nil, err
	}
	c.sockets = append(c.sockets, c.iopub)
	heartbeat, err := socket.NewEcho(connection.Address(connection.Heartbeat))
	if err != nil {
		return nil, err
	}
	c.sockets = append(c.sockets, heartbeat)
	if c.stdin, err = c.open(ctx, connection, connection.Stdin); err != nil {
		return nil, err
	}
	if c.control, err = c.open(ctx, connection, connection.Control); err != nil {
		return nil, err
	}
	if c.shell, err = c.open(ctx, connection, connection.Shell); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *channels) open(ctx context.Context, connection wire.Connection, port int) (*inbox, error) {
	requests := make(chan *wire.Message, inboxSize)
	network, address := connection.Address(port)
	router, err := socket.NewRouter(network, address, func(frames socket.Frames) {
		m, err := c.codec.Decode(frames)
		if err != nil {
			if n := c.dropped.Add(1); n&(n-1) == 0 { // ever more rarely, so that nobody can fill the log
				logger.Printf("dropped a message (%d so far): %v", n, err)
			}
			return
		}
		select {
		case requests <- m:
		case <-ctx.Done():
		}
	})
	if err != nil {
		return nil, err
	}
	c.sockets = append(c.sockets, router)
	return &inbox{router, requests}, nil
}

func (c *channels) close() {
	for _, s := range c.sockets {
		if err := s.Close(); err != nil {
			logger.Print(err)
		}
	}
}

// publish broadcasts a message that the given request caused.
func (c *channels) publish(request *wire.Message, msgType string, content any) {
	frames, _, err := c.codec.Encode(socket.Frames{[]byte(msgType)}, request.Header, msgType, content)
	if err != nil {
		logger.Printf("encoding %s: %v", msgType, err)
		return
	}
	c.iopub.Send(frames)
}

func (c *channels) reply(to *inbox, request *wire.Message, content any) {
	msgType := strings.TrimSuffix(request.Type, "_request") + "_reply"
	frames, _, err := c.codec.Encode(request.Route, request.Header, msgType, content)
	if err != nil {
		logger.Printf("encoding %s: %v", msgType, err)
		return
	}
	to.Send(frames) // a client that has left needs no reply
}

// ask puts a question to the client that sent the request, and waits for the answer.
func (c *channels) ask(ctx context.Context, request *wire.Message, prompt string, password bool) (string, error) {
	for len(c.stdin.requests) > 0 { // late answers to the questions of stopped cells
		select {
		case <-c.stdin.requests:
		default:
		}
	}
	frames, id, err := c.codec.Encode(request.Route, request.Header, "input_request", object{"prompt": prompt, "password": password})
	if err != nil {
		return "", err
	}
	for start := time.Now(); !c.stdin.Send(frames); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 2*slowJoiner {
			return "", errors.New("the front end is not listening for questions")
		}
	}
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case m := <-c.stdin.requests:
			// Front ends name the question as the parent, or the cell, or nothing.
			if m.Type != "input_reply" || m.Parent != id && m.Parent != request.ID && m.Parent != "" {
				continue
			}
			answer, err := parse[struct{ Value string }](m)
			if answer.Value == "\x04" { // Ctrl-D in a console
				return "", io.EOF
			}
			return answer.Value, err
		}
	}
}

func parse[Content any](m *wire.Message) (content Content, err error) {
	if err := json.Unmarshal(m.Content, &content); err != nil {
		return content, fmt.Errorf("the content of %s is malformed: %w", m.Type, err)
	}
	return content, nil
}
