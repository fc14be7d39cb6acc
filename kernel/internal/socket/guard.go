package socket

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
)

// MaxMessage is the most bytes that a peer may send in one message. One that
// claims more is disconnected.
const MaxMessage = 64 << 20

const maxFrames = 1024

// The layout of ZMTP 3.0 (https://rfc.zeromq.org/spec/23).
const (
	greetingSize = 64

	flagMore    = 1
	flagLong    = 2
	flagCommand = 4
)

var errOversized = errors.New("the message is too large")

// guardedConn checks each frame's header before zmq4 sees it, since zmq4
// allocates whatever size a header claims. After the handshake it also buffers
// writes, of which zmq4 makes two for every frame.
type guardedConn struct {
	net.Conn
	r *bufio.Reader
	w *bufio.Writer // nil during the handshake

	unread        int // bytes up to the next header
	bytes, frames int // of the message so far
}

func (c *guardedConn) Write(b []byte) (int, error) {
	if c.w == nil {
		return c.Conn.Write(b)
	}
	return c.w.Write(b)
}

func (c *guardedConn) Read(b []byte) (int, error) {
	for c.unread == 0 {
		if err := c.admitFrame(); err != nil {
			return 0, err
		}
	}
	n, err := c.r.Read(b[:min(len(b), c.unread)])
	c.unread -= n
	return n, err
}

func (c *guardedConn) admitFrame() error {
	header, err := c.r.Peek(2)
	if err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&flagLong != 0 {
		if header, err = c.r.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	if size > uint64(MaxMessage-c.bytes) || c.frames == maxFrames {
		return errOversized
	}
	if flags&flagCommand != 0 && c.w != nil {
		// Version 3.0 has no commands after the handshake, and zmq4 would answer a
		// later version's in the middle of another message.
		_, err := c.r.Discard(len(header) + int(size))
		return err
	}
	c.unread = len(header) + int(size)
	c.bytes, c.frames = c.bytes+int(size), c.frames+1
	if flags&flagMore == 0 {
		c.bytes, c.frames = 0, 0
	}
	return nil
}
