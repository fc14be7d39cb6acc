package kernel_test

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/stonotes/stonotes/kernel"
)

// TestMain makes the test binary a kernel when it is called as Jupyter would call one.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "kernel" {
		if err := kernel.Serve(context.Background(), os.Args[2]); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

// patience bounds each wait, generously enough for a loaded machine.
const patience = 3 * time.Minute

type object = map[string]any

// message has the fields of every type of message that the tests read.
type message struct {
	Type, Parent string

	Status, Name, Text, Ename, Evalue, Prompt, Indent string
	State                                             string `json:"execution_state"`
	Count                                             int    `json:"execution_count"`
	Start                                             int    `json:"cursor_start"`
	End                                               int    `json:"cursor_end"`
	Traceback, Matches                                []string
	Data, Metadata, Transient, Comms                  object
	Wait, Password, Found, Restart                    bool
	Payload                                           []message
	Expressions                                       map[string]message `json:"user_expressions"`
	History                                           [][]any
}

// client is a Jupyter front end for a kernel in a process of its own. It shares
// no code with the kernel.
type client struct {
	t      *testing.T
	cmd    *exec.Cmd
	exited chan struct{}
	key    string
	ports  map[string]int

	shell, control, stdin, iopub *channel
}

type channel struct {
	zmq4.Socket
	received chan message
}

// start runs our kernel in an empty folder, with no Go to be found.
func start(t *testing.T, env ...string) *client {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return startProgram(t, env, self, "kernel")
}

func startProgram(t *testing.T, env []string, program string, args ...string) *client {
	t.Helper()
	c := &client{t: t, key: rand.Text(), ports: freePorts(t), exited: make(chan struct{})}
	settings := object{"transport": "tcp", "ip": "127.0.0.1", "signature_scheme": "hmac-sha256", "key": c.key}
	for name, port := range c.ports {
		settings[name+"_port"] = port
	}
	dir := t.TempDir()
	file := filepath.Join(dir, "connection.json")
	c.check(os.WriteFile(file, c.encode(settings), 0o600))

	c.cmd = exec.Command(program, append(args, file)...)
	c.cmd.Dir, c.cmd.Stderr = dir, t.Output()
	c.cmd.Env = slices.Concat(os.Environ(), []string{"PATH=" + dir, "GOROOT=" + filepath.Join(dir, "none"), "GOPROXY=off"}, env)
	c.check(c.cmd.Start())
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	t.Cleanup(func() {
		_ = c.cmd.Process.Kill()
		<-c.exited
	})
	c.connect()
	return c
}

func freePorts(t *testing.T) map[string]int {
	ports := map[string]int{}
	for _, name := range []string{"shell", "control", "stdin", "iopub", "hb"} {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = l.Close() }()
		ports[name] = l.Addr().(*net.TCPAddr).Port
	}
	return ports
}

func (c *client) address(name string) string { return fmt.Sprintf("127.0.0.1:%d", c.ports[name]) }

func (c *client) dial(name string, open func(context.Context, ...zmq4.Option) zmq4.Socket, identity string) zmq4.Socket {
	c.t.Helper()
	const retry = 5 * time.Millisecond
	s := open(context.Background(), zmq4.WithID(zmq4.SocketIdentity(identity)), zmq4.WithLogger(log.New(io.Discard, "", 0)),
		zmq4.WithDialerRetry(retry), zmq4.WithDialerMaxRetries(int(patience/retry)))
	c.t.Cleanup(func() { _ = s.Close() })
	c.check(s.Dial("tcp://" + c.address(name)))
	return s
}

// connect opens the channels, and returns when output is sure to arrive.
func (c *client) connect() {
	c.t.Helper()
	identity := rand.Text()
	c.shell = c.listen(c.dial("shell", zmq4.NewDealer, identity))
	c.control = c.listen(c.dial("control", zmq4.NewDealer, identity))
	c.stdin = c.listen(c.dial("stdin", zmq4.NewDealer, identity))
	c.iopub = c.listen(c.dial("iopub", zmq4.NewSub, identity))
	c.check(c.iopub.SetOption(zmq4.OptionSubscribe, ""))
	for len(c.iopub.received) == 0 {
		c.request(c.shell, "kernel_info_request", object{})
	}
}

func (c *client) listen(s zmq4.Socket) *channel {
	ch := &channel{s, make(chan message, 1<<14)}
	go func() {
		for {
			m, err := s.Recv()
			if err != nil {
				return
			}
			ch.received <- c.decode(m.Frames)
		}
	}()
	return ch
}

// decode reports a faulty message in its Type, since the test may have ended.
func (c *client) decode(frames [][]byte) (m message) {
	parts := frames[len(frames)-4:]
	var head, parent struct {
		Type string `json:"msg_type"`
		ID   string `json:"msg_id"`
	}
	if json.Unmarshal(parts[0], &head) != nil || json.Unmarshal(parts[1], &parent) != nil || json.Unmarshal(parts[3], &m) != nil {
		head.Type = "malformed: " + string(parts[3])
	}
	if string(frames[len(frames)-5]) != string(sign(c.key, parts)) {
		head.Type = "wrongly signed"
	}
	m.Type, m.Parent = head.Type, parent.ID
	return m
}

func sign(key string, parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(slices.Concat(parts...))
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (c *client) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) encode(v any) []byte {
	c.t.Helper()
	b, err := json.Marshal(v)
	c.check(err)
	return b
}

func (c *client) compose(key, msgType string, content object) (m zmq4.Msg, id string) {
	id = rand.Text()
	head := object{"msg_id": id, "msg_type": msgType, "session": "test", "username": "test", "version": "5.3"}
	parts := [][]byte{c.encode(head), []byte("{}"), []byte("{}"), c.encode(content)}
	return zmq4.NewMsgFrom(append([][]byte{[]byte("<IDS|MSG>"), sign(key, parts)}, parts...)...), id
}

func (c *client) send(ch *channel, msgType string, content object) (id string) {
	c.t.Helper()
	m, id := c.compose(c.key, msgType, content)
	c.check(ch.Send(m))
	return id
}

// await returns the channel's next message that the given request caused.
func (c *client) await(ch *channel, id string) message {
	c.t.Helper()
	for timeout := time.After(patience); ; {
		select {
		case m := <-ch.received:
			if m.Parent == id {
				return m
			}
		case <-timeout:
			c.t.Fatal("the kernel does not answer")
		}
	}
}

func (c *client) request(ch *channel, msgType string, content object) message {
	c.t.Helper()
	return c.await(ch, c.send(ch, msgType, content))
}

// cell is the reply to an execute request, with its outputs.
type cell struct {
	message
	outputs []message
}

func (c *client) submit(code string) (id string) {
	c.t.Helper()
	return c.send(c.shell, "execute_request", object{"code": code, "silent": false, "allow_stdin": true})
}

func (c *client) finish(id string) cell {
	c.t.Helper()
	result := cell{message: c.await(c.shell, id)}
	for {
		switch m := c.await(c.iopub, id); {
		case m.State == "idle":
			return result
		case m.Type != "status" && m.Type != "execute_input":
			result.outputs = append(result.outputs, m)
		}
	}
}

func (c *client) try(code string) cell {
	c.t.Helper()
	return c.finish(c.submit(code))
}

// run runs a cell that must succeed.
func (c *client) run(code string) cell {
	c.t.Helper()
	result := c.try(code)
	if result.Status != "ok" {
		c.t.Fatalf("%s\nended with status %q: %s\n%s", code, result.Status, result.Evalue, strings.Join(result.Traceback, "\n"))
	}
	return result
}

// expect runs a cell whose last expression must show as want.
func (c *client) expect(code, want string) {
	c.t.Helper()
	if got := c.run(code).result().Data["text/plain"]; got != want {
		c.t.Errorf("%s shows %q, want %q", code, got, want)
	}
}

// awaitOutput reads a running cell's output up to the first that has the type and holds the text.
func (c *client) awaitOutput(id, msgType, text string) message {
	c.t.Helper()
	for {
		m := c.await(c.iopub, id)
		if m.Type == msgType && strings.Contains(m.Text, text) {
			return m
		}
		if m.State == "idle" || m.Type == "error" {
			c.t.Fatalf("the cell ended (%s) without a %s with %q", m.Evalue, msgType, text)
		}
	}
}

func (c *client) interrupt() {
	c.t.Helper()
	if reply := c.request(c.control, "interrupt_request", object{}); reply.Status != "ok" {
		c.t.Fatalf("interrupt_reply has status %q", reply.Status)
	}
}

func (r cell) stream(name string) string {
	var text strings.Builder
	for _, m := range r.outputs {
		if m.Name == name {
			text.WriteString(m.Text)
		}
	}
	return text.String()
}

func (r cell) result() message {
	for _, m := range r.outputs {
		if m.Type == "execute_result" {
			return m
		}
	}
	return message{}
}

// outline gives each output as its type and text, with adjacent text joined.
func (r cell) outline() []string {
	var lines []string
	for i, m := range r.outputs {
		text, _ := m.Data["text/plain"].(string)
		switch {
		case m.Type != "stream":
			lines = append(lines, strings.TrimSpace(m.Type+" "+text))
		case i > 0 && r.outputs[i-1].Name == m.Name:
			lines[len(lines)-1] += m.Text
		default:
			lines = append(lines, m.Name+" "+m.Text)
		}
	}
	return lines
}

func wantContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%.2000q lacks %q", got, part)
		}
	}
}
