package worker

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

// piece is some text of an output stream, or a mark.
type piece struct {
	text string
	mark bool
}

// cut reads r to its end and cuts it into marks and text. No piece ends in the
// middle of a character.
func cut(r io.Reader, mark []byte) <-chan piece {
	pieces := make(chan piece)
	text := func(b []byte) {
		if len(b) > 0 {
			pieces <- piece{text: string(b)}
		}
	}
	go func() {
		defer close(pieces)
		buf := make([]byte, 64<<10)
		for held := 0; ; {
			n, err := r.Read(buf[held:])
			rest := buf[:held+n]
			for {
				before, after, found := bytes.Cut(rest, mark)
				if !found {
					break
				}
				text(before)
				pieces <- piece{mark: true}
				rest = after
			}
			if err != nil {
				text(rest)
				return
			}
			whole := settled(rest, mark)
			text(rest[:whole])
			held = copy(buf, rest[whole:])
		}
	}()
	return pieces
}

// settled returns the length of b without a trailing part of a mark or of a character.
func settled(b, mark []byte) int {
	if i := bytes.LastIndexByte(b, mark[0]); i >= 0 && bytes.HasPrefix(mark, b[i:]) {
		return i
	}
	for i := len(b) - 1; i >= max(0, len(b)-utf8.UTFMax); i-- {
		if utf8.RuneStart(b[i]) && !utf8.FullRune(b[i:]) {
			return i
		}
	}
	return len(b)
}

// streams copies a worker's two outputs. It holds back what looks like the Go
// runtime's crash report, thousands of lines about the interpreter, until a mark
// shows that the worker lives.
type streams struct {
	stdout, stderr <-chan piece // nil once ended
	exited         <-chan struct{}
	output         *throttle
	ping           func() // asks the worker for a mark

	crash  strings.Builder
	doubt  <-chan time.Time // fires when crash has been held for a while
	giveUp <-chan time.Time // fires some time after the worker's exit
}

var crashStart = regexp.MustCompile(`(?m)^(?:runtime: |panic: )|fatal error: `)

const (
	freezeTime   = time.Second // by then a crashing runtime has stopped all goroutines
	largestCrash = 4 << 20

	// The pipes of a worker that has exited end at once, unless a program that it
	// started still holds them.
	lastWords = time.Second
)

// copyToMark copies both streams up to their next marks. It reports false if
// they have ended instead.
func (s *streams) copyToMark() bool {
	stdout, stderr := s.stdout, s.stderr
	for stdout != nil || stderr != nil {
		select {
		case p, ok := <-stdout:
			if !ok {
				s.stdout = nil
			}
			if !ok || p.mark {
				stdout = nil
			}
			s.output.add(Event{Kind: Stdout, Text: p.text})
		case p, ok := <-stderr:
			if !ok {
				s.stderr = nil
			}
			if !ok || p.mark {
				stderr = nil
			}
			s.copyStderr(p)
		case <-s.doubt:
			go s.ping()
		case <-s.exited:
			s.exited, s.giveUp = nil, time.After(lastWords)
		case <-s.giveUp:
			return false
		}
	}
	return s.stdout != nil || s.stderr != nil
}

func (s *streams) copyStderr(p piece) {
	if s.crash.Len() == 0 {
		at := crashStart.FindStringIndex(p.text)
		if at == nil {
			s.output.add(Event{Kind: Stderr, Text: p.text})
			return
		}
		s.output.add(Event{Kind: Stderr, Text: p.text[:at[0]]})
		p.text, s.doubt = p.text[at[0]:], time.After(freezeTime)
	}
	s.crash.WriteString(p.text)
	if p.mark || s.crash.Len() > largestCrash {
		s.release()
	}
}

func (s *streams) release() {
	s.output.add(Event{Kind: Stderr, Text: s.crash.String()})
	s.crash.Reset()
	s.doubt = nil
}
