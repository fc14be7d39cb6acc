package display

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFilesTravelAsFrontEndsExpect(t *testing.T) {
	for _, test := range []struct{ mimeType, name, content, want string }{
		{"", "a.txt", "plain", `{"text/plain":"plain"}`},
		{"", "a.SVG", "x", `{"image/svg+xml":"x","text/plain":"x"}`},
		{"", "a", "GIF89a", `{"image/gif":"R0lGODlh","text/plain":"[image/gif, 6 bytes]"}`},
		{MIMETypeMarkdown, "a", "*a*", `{"text/markdown":"*a*","text/plain":"*a*"}`},
		{MIMETypeJSON, "a", "[1]", `{"application/json":[1],"text/plain":"[1]"}`},
	} {
		got, err := json.Marshal(File(test.mimeType, write(t, test.name, test.content)).Data)
		if err != nil || string(got) != test.want {
			t.Errorf("%q travels as %s (%v), want %s", test.content, got, err, test.want)
		}
	}
}

type widget struct{}

func (widget) JavaScript() string   { return "draw()" }
func (widget) JSON() map[string]any { return map[string]any{"n": 1} }
func (widget) Render() Data         { return MakeData(MIMETypeText, "widget") }

func TestAValueOffersAllItsFormats(t *testing.T) {
	const want = "map[application/javascript:draw() application/json:map[n:1] text/plain:widget]"
	if got := fmt.Sprint(Auto(widget{}).Data); got != want {
		t.Errorf("the formats are %s", got)
	}
}

func TestLongBinaryDataIsDescribed(t *testing.T) {
	if got := PNG(make([]byte, 5000)).Data[MIMETypeText]; got != "[image/png, 5000 bytes]" {
		t.Errorf("the plain text is %.50q", got)
	}
}

func TestUnusableContentNamesTheCause(t *testing.T) {
	for want, f := range map[string]func(){
		"absent.png":           func() { File("", "absent.png") },
		"int has no rich form": func() { Auto(3) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %q, want one with %q", got, want)
				}
			}()
			f()
		}()
	}
}

func TestInputOutsideANotebookReadsLines(t *testing.T) {
	stdin, err := os.Open(write(t, "typed", "one\r\n\nlast"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(old *os.File) { os.Stdin, _ = old, stdin.Close() }(os.Stdin)
	os.Stdin = stdin
	for _, want := range []string{"one", "", "last"} {
		if got, err := Input(""); got != want || err != nil {
			t.Errorf("Input = %q, %v, want %q", got, err, want)
		}
	}
	if _, err := Input(""); !errors.Is(err, io.EOF) {
		t.Errorf("at the end, Input returns %v", err)
	}
}
