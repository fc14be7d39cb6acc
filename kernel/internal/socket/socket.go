package socket

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-zeromq/zmq4"
)

// Router is a ROUTER socket: the first frame of each message names the peer.
type Router struct{ listener }

// NewRouter listens on a "tcp" or "unix" address. Each peer's messages are
// passed to receive in order, on that peer's goroutine.
func NewRouter(network, address string, receive func(Frames)) (*Router, error) {
	r := new(Router)
	return r, r.listen(network, address, zmq4.Router, func(p *peer, frames Frames) {
		receive(append(Frames{[]byte(p.identity)}, frames...))
	})
}

// Send queues a message for the peer that its first frame names, and reports
// whether there is one. A peer that has reconnected replaces its old self.
func (r *Router) Send(frames Frames) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range slices.Backward(r.peers) {
		if p.identity == string(frames[0]) {
			p.send(frames[1:])
			return true
		}
	}
	return false
}

// Publisher is a PUB socket: the first frame of each message is its topic.
type Publisher struct {
	listener
	subscribed chan struct{}
	first      sync.Once
}

// NewPublisher listens on a "tcp" or "unix" address.
func NewPublisher(network, address string) (*Publisher, error) {
	pub := &Publisher{subscribed: make(chan struct{})}
	return pub, pub.listen(network, address, zmq4.Pub, pub.subscribe)
}

func (pub *Publisher) subscribe(p *peer, frames Frames) {
	const maxTopics, maxTopicBytes = 256, 256
	request := frames[0]
	if len(frames) != 1 || len(request) == 0 || len(request) > maxTopicBytes {
		return
	}
	pub.mu.Lock()
	defer pub.mu.Unlock()
	switch topic := string(request[1:]); {
	case request[0] == 0:
		delete(p.topics, topic)
	case request[0] == 1 && len(p.topics) < maxTopics:
		p.topics[topic] = true
		pub.first.Do(func() { close(pub.subscribed) })
	}
}

// Subscribed is closed at the first subscription. What is sent before it is lost.
func (pub *Publisher) Subscribed() <-chan struct{} { return pub.subscribed }

// Send queues a message for every peer that has subscribed to its topic.
func (pub *Publisher) Send(frames Frames) {
	pub.mu.Lock()
	defer pub.mu.Unlock()
	for _, p := range pub.peers {
		for topic := range p.topics {
			if strings.HasPrefix(string(frames[0]), topic) {
				p.send(frames)
				break
			}
		}
	}
}

// Echo is a REP socket that answers each request with the request itself.
type Echo struct{ listener }

// NewEcho listens on a "tcp" or "unix" address.
func NewEcho(network, address string) (*Echo, error) {
	e := new(Echo)
	return e, e.listen(network, address, zmq4.Rep, (*peer).send)
}
