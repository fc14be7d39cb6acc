// Package wire reads Jupyter's connection files, and signs, encodes and decodes
// its messages: https://jupyter-client.readthedocs.io/en/latest/messaging.html.
package wire

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Version is the version of the messaging protocol.
const Version = "5.3"

const delimiter = "<IDS|MSG>"

// Reasons for which Decode refuses a message.
var (
	ErrMalformed = errors.New("it is not a Jupyter message")
	ErrSignature = errors.New("its signature is wrong")
	ErrReplay    = errors.New("it has been received before")
)

// Message is a message that has been received.
type Message struct {
	Route   [][]byte // the frames that lead a reply back to the sender
	Type    string
	ID      string
	Header  json.RawMessage // whole, since a reply quotes it
	Parent  string          // the ID of the message that it answers, if any
	Content json.RawMessage
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// Codec is one side's session. It is safe for concurrent use.
type Codec struct {
	hash    func() hash.Hash
	key     []byte
	session string
	sent    atomic.Uint64

	mu   sync.Mutex
	seen map[[16]byte]struct{} // the start of every good signature, kept for good so that none can be reused
}

// NewCodec returns a codec that signs as the connection says.
func NewCodec(c Connection) (*Codec, error) {
	hashes := map[string]func() hash.Hash{"": sha256.New, "hmac-sha256": sha256.New, "hmac-sha384": sha512.New384, "hmac-sha512": sha512.New}
	h, ok := hashes[c.Scheme]
	if !ok {
		return nil, fmt.Errorf("the signature scheme %q is not supported; use hmac-sha256", c.Scheme)
	}
	return &Codec{hash: h, key: []byte(c.Key), session: rand.Text(), seen: map[[16]byte]struct{}{}}, nil
}

func (c *Codec) sign(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(c.hash, c.key)
	for _, p := range parts {
		mac.Write(p)
	}
	return mac.Sum(nil)
}

// Encode returns a new message's frames and its ID. The parent is the header of
// the message that it answers, or nil.
func (c *Codec) Encode(route [][]byte, parent json.RawMessage, msgType string, content any) (frames [][]byte, id string, err error) {
	id = fmt.Sprintf("%s_%d", c.session, c.sent.Add(1))
	head, err := json.Marshal(header{
		ID: id, Type: msgType, Session: c.session, Username: "kernel",
		Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), Version: Version,
	})
	if err != nil {
		return nil, "", err
	}
	body, err := json.Marshal(content)
	if err != nil {
		return nil, "", err
	}
	empty := []byte("{}")
	if parent == nil {
		parent = empty
	}
	parts := [][]byte{head, parent, empty, body}
	return slices.Concat(route, [][]byte{[]byte(delimiter), hex.AppendEncode(nil, c.sign(parts))}, parts), id, nil
}

// Decode checks a message's signature before it parses any of it.
func (c *Codec) Decode(frames [][]byte) (*Message, error) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return string(f) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return nil, ErrMalformed
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if err := c.verify(signature, parts); err != nil {
		return nil, err
	}
	var head, parent struct {
		ID   string `json:"msg_id"`
		Type string `json:"msg_type"`
	}
	if json.Unmarshal(parts[0], &head) != nil || head.Type == "" || json.Unmarshal(parts[1], &parent) != nil || !json.Valid(parts[3]) {
		return nil, ErrMalformed
	}
	return &Message{Route: frames[:at:at], Type: head.Type, ID: head.ID, Header: parts[0], Parent: parent.ID, Content: parts[3]}, nil
}

func (c *Codec) verify(signature []byte, parts [][]byte) error {
	if len(c.key) == 0 {
		return nil
	}
	want := c.sign(parts)
	if !hmac.Equal(signature, hex.AppendEncode(nil, want)) {
		return ErrSignature
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, replayed := c.seen[[16]byte(want)]; replayed {
		return ErrReplay
	}
	c.seen[[16]byte(want)] = struct{}{}
	return nil
}
