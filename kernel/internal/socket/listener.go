// Package socket provides the listening ZeroMQ sockets of a Jupyter kernel.
//
// The library zmq4 speaks the protocol on each connection. Its sockets are not
// used, because they shake hands and write to their peers one at a time, so
// that one stalled peer stops all. Here every peer has its own goroutines and
// its own bounded queue.
package socket

import (
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// Frames is one multipart message.
type Frames = [][]byte

const (
	handshakeTime = 10 * time.Second
	lingerTime    = 2 * time.Second // for queued messages to leave at Close
	acceptRetry   = 50 * time.Millisecond
)

// listener accepts the peers of one socket.
type listener struct {
	net.Listener
	kind    zmq4.SocketType
	receive func(*peer, Frames)
	closed  chan struct{}

	mu    sync.Mutex
	peers []*peer // oldest first
}

func (l *listener) listen(network, address string, kind zmq4.SocketType, receive func(*peer, Frames)) (err error) {
	if l.Listener, err = net.Listen(network, address); err != nil {
		return err
	}
	l.kind, l.receive, l.closed = kind, receive, make(chan struct{})
	go l.accept()
	return nil
}

func (l *listener) accept() {
	for {
		conn, err := l.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, until a handshake times out
			time.Sleep(acceptRetry)
		default:
			go l.serve(conn)
		}
	}
}

func (l *listener) serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	p, err := greet(conn, l.kind)
	if err != nil || !l.add(p) {
		return
	}
	defer l.remove(p)
	go p.write()
	defer p.finish()
	for {
		m, err := p.zmtp.RecvMsg()
		if err != nil {
			return
		}
		l.receive(p, m.Frames)
	}
}

func (l *listener) add(p *peer) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.closed:
		return false
	default:
		l.peers = append(l.peers, p)
		return true
	}
}

func (l *listener) remove(p *peer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.peers = slices.DeleteFunc(l.peers, func(other *peer) bool { return other == p })
}

// Close sends what is queued, if the peers take it soon, and disconnects them.
// It must be called only once.
func (l *listener) Close() error {
	l.mu.Lock()
	close(l.closed)
	peers := slices.Clone(l.peers)
	l.mu.Unlock()

	err := l.Listener.Close()
	for _, p := range peers {
		_ = p.conn.SetWriteDeadline(time.Now().Add(lingerTime)) // fails if the peer has gone
		p.finish()
	}
	for _, p := range peers {
		<-p.done
	}
	return err
}
