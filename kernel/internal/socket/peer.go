package socket

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

// maxBacklog is how many bytes may wait for one peer before it is disconnected.
// ZeroMQ clients reconnect by themselves.
const maxBacklog = 256 << 20

// peer is one connection that has shaken hands.
type peer struct {
	conn     *guardedConn
	zmtp     *zmq4.Conn
	identity string
	topics   map[string]bool // guarded by the listener's lock
	done     chan struct{}   // closed when write has closed the connection

	mu       sync.Mutex
	wake     sync.Cond
	queue    []Frames
	backlog  int
	finished bool
}

func greet(conn net.Conn, kind zmq4.SocketType) (_ *peer, err error) {
	defer func() {
		// zmq4 panics on truncated metadata and on an unknown type of socket.
		if v := recover(); v != nil {
			err = fmt.Errorf("malformed handshake: %v", v)
		}
	}()
	p := &peer{
		conn:   &guardedConn{Conn: conn, r: bufio.NewReader(conn), unread: greetingSize},
		topics: map[string]bool{},
		done:   make(chan struct{}),
	}
	p.wake.L = &p.mu
	if err := conn.SetDeadline(time.Now().Add(handshakeTime)); err != nil {
		return nil, err
	}
	if p.zmtp, err = zmq4.Open(p.conn, null.Security(), kind, nil, true, nil); err != nil {
		return nil, err
	}
	p.conn.w = bufio.NewWriterSize(conn, 32<<10)
	if p.identity = p.zmtp.Peer.Meta["Identity"]; p.identity == "" {
		p.identity = rand.Text()
	}
	return p, conn.SetDeadline(time.Time{})
}

// send queues a message and never waits.
func (p *peer) send(frames Frames) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backlog > maxBacklog {
		p.queue, p.finished = nil, true
		_ = p.conn.Close() // ends the write that is stuck
	}
	if !p.finished {
		p.queue = append(p.queue, frames)
		p.backlog += size(frames)
	}
	p.wake.Signal()
}

// size counts a frame's own cost too, so that empty ones cannot pile up.
func size(frames Frames) int {
	n := 0
	for _, f := range frames {
		n += len(f) + 32
	}
	return n
}

// finish lets write return once the queue is empty.
func (p *peer) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished = true
	p.wake.Signal()
}

// next waits for a message, and returns nil when there will be none.
func (p *peer) next() (frames Frames, more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) == 0 && !p.finished {
		p.wake.Wait()
	}
	if len(p.queue) == 0 {
		return nil, false
	}
	frames, p.queue[0] = p.queue[0], nil
	p.queue = p.queue[1:]
	p.backlog -= size(frames)
	return frames, len(p.queue) > 0
}

func (p *peer) write() {
	defer close(p.done)
	defer func() { _ = p.conn.Close() }()
	for {
		frames, more := p.next()
		if frames == nil || p.zmtp.SendMsg(zmq4.NewMsgFrom(frames...)) != nil {
			return
		}
		if !more && p.conn.w.Flush() != nil {
			return
		}
	}
}
