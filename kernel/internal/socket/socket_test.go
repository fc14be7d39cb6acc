package socket

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const loopback = "127.0.0.1:0"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dial(t *testing.T, l net.Listener) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", l.Addr().String())
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	check(t, conn.SetDeadline(time.Now().Add(2*time.Minute)))
	return conn
}

func open(t *testing.T, conn net.Conn, kind zmq4.SocketType, identity string) *zmq4.Conn {
	t.Helper()
	zmtp, err := zmq4.Open(conn, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	check(t, err)
	return zmtp
}

func newEcho(t *testing.T) *Echo {
	t.Helper()
	e, err := NewEcho("tcp", loopback)
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return e
}

func wantEcho(t *testing.T, zmtp *zmq4.Conn, payload []byte) {
	t.Helper()
	check(t, zmtp.SendMsg(zmq4.NewMsgFrom(nil, payload)))
	m, err := zmtp.RecvMsg()
	check(t, err)
	if !bytes.Equal(m.Bytes(), payload) {
		t.Errorf("the echo is %.20q, want %.20q", m.Bytes(), payload)
	}
}

func wantHangUp(t *testing.T, conn net.Conn) {
	t.Helper()
	if _, err := io.Copy(io.Discard, conn); os.IsTimeout(err) {
		t.Error("the peer is still connected")
	}
}

func greeting() []byte {
	g := make([]byte, greetingSize)
	copy(g, "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL")
	return g
}

func command(body string) []byte { return append([]byte{flagCommand, byte(len(body))}, body...) }

func longHeader(flags byte, size uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte{flags | flagLong}, size)
}

func TestStalledHandshakesKeepNobodyOut(t *testing.T) {
	e := newEcho(t)
	handshake := append(greeting(), command("\x05READY\x0bSocket-Type\x00\x00\x00\x03REQ")...)
	for sent := range handshake { // one after the other, these would take a quarter of an hour
		_, err := dial(t, e).Write(handshake[:sent])
		check(t, err)
	}
	wantEcho(t, open(t, dial(t, e), zmq4.Req, ""), []byte("ping"))
}

func TestMalformedHandshakesEndOnlyTheirConnection(t *testing.T) {
	e := newEcho(t)
	for _, bad := range [][]byte{
		bytes.Repeat([]byte("GET / HTTP/1.1\r\n"), 5),
		append(greeting(), command("\x05READY")...),
		append(greeting(), command("\x05READY\x03Soc")...),
		append(greeting(), command("\x05READY\x0bSocket-Type\x00\x00\x00\x03ODD")...),
		append(greeting(), longHeader(flagCommand, 1<<50)...),
	} {
		conn := dial(t, e)
		_, err := conn.Write(bad)
		check(t, err)
		wantHangUp(t, conn)
	}
	wantEcho(t, open(t, dial(t, e), zmq4.Req, ""), []byte("ping"))
}

func TestOversizedMessagesAreRefusedUnread(t *testing.T) {
	e := newEcho(t)
	for _, claim := range [][]byte{
		longHeader(0, MaxMessage+1),
		longHeader(0, 1<<63),
		slices.Concat([]byte{flagMore, 1, 'x'}, longHeader(0, MaxMessage)),
		bytes.Repeat([]byte{flagMore, 0}, maxFrames+1),
	} {
		conn := dial(t, e)
		open(t, conn, zmq4.Req, "")
		_, err := conn.Write(claim)
		check(t, err)
		wantHangUp(t, conn)
	}
	zmtp := open(t, dial(t, e), zmq4.Req, "")
	check(t, zmtp.SendCmd(zmq4.CmdPing, nil))
	for range 2 { // the limit is on a message, not on a connection
		wantEcho(t, zmtp, make([]byte, MaxMessage/2+1))
	}
}

// subscribe returns once the publisher knows of the subscription.
func subscribe(t *testing.T, pub *Publisher, conn net.Conn, topic string) *zmq4.Conn {
	t.Helper()
	zmtp := open(t, conn, zmq4.Sub, "")
	check(t, zmtp.SendMsg(zmq4.NewMsgString("\x01"+topic)))
	for known := false; !known; time.Sleep(time.Millisecond) {
		pub.mu.Lock()
		known = slices.ContainsFunc(pub.peers, func(p *peer) bool { return p.topics[topic] })
		pub.mu.Unlock()
	}
	return zmtp
}

func TestAStalledSubscriberIsDroppedAndDelaysNobody(t *testing.T) {
	pub, err := NewPublisher("tcp", loopback)
	check(t, err)
	defer func() { check(t, pub.Close()) }()
	stalled := dial(t, pub)
	subscribe(t, pub, stalled, "")
	<-pub.Subscribed()
	reader := subscribe(t, pub, dial(t, pub), "small")

	large := make([]byte, 1<<20)
	for i := range 2 * maxBacklog / len(large) {
		pub.Send(Frames{[]byte("large"), large})
		pub.Send(Frames{[]byte("small" + strconv.Itoa(i))})
		if m, err := reader.RecvMsg(); err != nil || string(m.Frames[0]) != "small"+strconv.Itoa(i) {
			t.Fatalf("message %d is %.20q, %v", i, m.Bytes(), err)
		}
	}
	wantHangUp(t, stalled)
}

func TestCloseSendsWhatIsQueued(t *testing.T) {
	pub, err := NewPublisher("tcp", loopback)
	check(t, err)
	reader := subscribe(t, pub, dial(t, pub), "")
	const n = 2000
	for i := range n {
		pub.Send(Frames{[]byte(strconv.Itoa(i))})
	}
	check(t, pub.Close())
	for i := range n {
		if m, err := reader.RecvMsg(); err != nil || string(m.Bytes()) != strconv.Itoa(i) {
			t.Fatalf("message %d is %q, %v", i, m.Bytes(), err)
		}
	}
}

func TestRouterRepliesToTheNewestConnectionOfAPeer(t *testing.T) {
	received := make(chan Frames)
	r, err := NewRouter("tcp", loopback, func(f Frames) { received <- f })
	check(t, err)
	defer func() { check(t, r.Close()) }()
	for i := range 40 {
		zmtp := open(t, dial(t, r), zmq4.Dealer, "client")
		check(t, zmtp.SendMsg(zmq4.NewMsgString(strconv.Itoa(i))))
		r.Send(<-received)
		if m, err := zmtp.RecvMsg(); err != nil || string(m.Bytes()) != strconv.Itoa(i) {
			t.Fatalf("connection %d got %q, %v", i, m.Bytes(), err)
		}
	}
	if r.Send(Frames{[]byte("stranger"), nil}) {
		t.Error("Send found a peer that never connected")
	}
}
