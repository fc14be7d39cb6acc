package worker

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// chunks returns one string for each Read.
type chunks []string

func (c *chunks) Read(b []byte) (int, error) {
	if len(*c) == 0 {
		return 0, io.EOF
	}
	n := copy(b, (*c)[0])
	*c = (*c)[1:]
	return n, nil
}

func TestCutFindsMarksWhereverReadsEnd(t *testing.T) {
	const mark = "\xffTOKEN"
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "年", "😀", "\xffTO", "\xff", mark})).Draw(t, "parts")
		var reads chunks
		for rest := strings.Join(parts, ""); rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "read")
			reads, rest = append(reads, rest[:n]), rest[n:]
		}
		got := ""
		for p := range cut(&reads, []byte(mark)) {
			if !utf8.ValidString(strings.ReplaceAll(p.text, "\xff", "")) {
				t.Fatalf("the piece %q splits a character", p.text)
			}
			if got += p.text; p.mark {
				got += "|"
			}
		}
		if want := strings.ReplaceAll(strings.Join(parts, ""), mark, "|"); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
