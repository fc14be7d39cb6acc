package wire

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

func newCodec(t testing.TB, key string) *Codec {
	t.Helper()
	c, err := NewCodec(Connection{Key: key})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// sample is signed with the key "secret" by Python's hmac module.
var sample = bytes.Split([]byte(`client
<IDS|MSG>
d302f1d71407c9771a718f8d0c3593d80965a715ab0af609d192750e6f4f8752
{"msg_id":"1","msg_type":"execute_request"}
{}
{}
{"code":"n++"}`), []byte("\n"))

func TestDecodeAcceptsAMessageOnce(t *testing.T) {
	c := newCodec(t, "secret")
	m, err := c.Decode(sample)
	if err != nil || m.Type != "execute_request" || m.ID != "1" || string(m.Route[0]) != "client" || string(m.Content) != `{"code":"n++"}` {
		t.Fatalf("Decode = %+v, %v", m, err)
	}
	rerouted := slices.Concat([][]byte{[]byte("another")}, sample[1:], [][]byte{[]byte("buffer")})
	if _, err := c.Decode(rerouted); !errors.Is(err, ErrReplay) {
		t.Errorf("the second Decode returns %v", err)
	}
	if _, err := newCodec(t, "other").Decode(sample); !errors.Is(err, ErrSignature) {
		t.Errorf("with another key, Decode returns %v", err)
	}
}

func TestAReplyNamesItsParent(t *testing.T) {
	for _, key := range []string{"secret", ""} {
		c := newCodec(t, key)
		frames, id, err := c.Encode(sample[:1], sample[3], "execute_reply", map[string]string{"status": "ok"})
		if err != nil {
			t.Fatal(err)
		}
		if m, err := c.Decode(frames); err != nil || m.ID != id || m.Parent != "1" || m.Type != "execute_reply" {
			t.Errorf("with key %q, the reply reads back as %+v, %v", key, m, err)
		}
	}
}

// FuzzDecode checks that nothing but the signed bytes passes for the sample,
// and that whatever passes without a key can be answered.
func FuzzDecode(f *testing.F) {
	f.Add(bytes.Join(sample, []byte("\n")))
	f.Add([]byte("<IDS|MSG>\n\nnull\nnull\nnull\nnull"))
	f.Add([]byte("<IDS|MSG>"))
	f.Fuzz(func(t *testing.T, input []byte) {
		frames := bytes.Split(input, []byte("\n"))
		if m, err := newCodec(t, "secret").Decode(frames); err == nil {
			if !bytes.Equal(m.Header, sample[3]) || !bytes.Equal(m.Content, sample[6]) {
				t.Errorf("accepted %s with %s", m.Header, m.Content)
			}
		}
		unsigned := newCodec(t, "")
		m, err := unsigned.Decode(frames)
		if err != nil {
			return
		}
		reply, _, err := unsigned.Encode(m.Route, m.Header, "reply", m.Content)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := unsigned.Decode(reply); err != nil || back.Parent != m.ID {
			t.Errorf("the reply to %s reads back as %+v, %v", m.Header, back, err)
		}
	})
}
