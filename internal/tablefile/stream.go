package tablefile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
)

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

type readCloser struct {
	io.Reader
	io.Closer
}

func gunzip(packed io.Reader) (io.ReadCloser, error) { return gzip.NewReader(packed) }

// counted starts a pass over the stored bytes and reports its progress.
func (r *reader) counted(stored io.Reader) io.Reader {
	r.done = 0
	r.task.Stage("", r.size)
	return readFunc(func(p []byte) (int, error) {
		n, err := stored.Read(p)
		r.done += int64(n)
		r.task.Add(int64(n))
		return n, err
	})
}

// stream calls use with the content from its start. Reads fail once the context
// is done or the limit on bytes is passed.
func (r *reader) stream(use func(io.Reader) error) error {
	content, err := r.open()
	if err != nil {
		return r.damaged(err)
	}
	defer func() { _ = content.Close() }()
	var total int64
	return use(readFunc(func(p []byte) (int, error) {
		if err := r.ctx.Err(); err != nil {
			return 0, err
		}
		n, err := content.Read(p)
		if total += int64(n); total > r.opt.Limits.Bytes {
			return 0, r.opt.Limits.tooLarge(r.name)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			err = r.damaged(err)
		}
		return n, err
	}))
}

func (r *reader) damaged(cause error) error {
	return fmt.Errorf("%s is cut short or damaged (%w); copy or save it again", r.name, cause)
}

// peek returns the first bytes of the content.
func (r *reader) peek() (start []byte, err error) {
	err = r.stream(func(content io.Reader) error {
		start, err = io.ReadAll(io.LimitReader(content, 1024))
		return err
	})
	return start, err
}

// foreignFormats match the start of a file, taken as Latin-1.
var foreignFormats = []struct {
	start *regexp.Regexp
	name  string
}{
	{regexp.MustCompile(`^\xd0\xcf\x11\xe0`), "an old or password-protected Excel file (.xls)"},
	{regexp.MustCompile(`^PAR1\x15`), "a Parquet file"},
	{regexp.MustCompile(`^ARROW1\x00`), "an Arrow or Feather file"},
	{regexp.MustCompile(`^\$FL[23]`), "an SPSS file"},
	{regexp.MustCompile(`^<stata_dta>`), "a Stata file"},
	{regexp.MustCompile(`^(RD[AX][23]\n|X\n\x00)`), "an R data file"},
	{regexp.MustCompile(`^MATLAB \d\.\d MAT`), "a MATLAB file"},
	{regexp.MustCompile(`^\x89HDF`), "an HDF5 file"},
	{regexp.MustCompile(`^%PDF-`), "a PDF document"},
	{regexp.MustCompile(`^(PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)`), "packed twice, or with bzip2, xz or zstd"},
	{regexp.MustCompile(`(?i)^(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)`), "a web page or XML"},
	{regexp.MustCompile(`^(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")`), "JSON"},
	{regexp.MustCompile(`^(\xff\xfe\x00\x00|\x00\x00\xfe\xff)`), "UTF-32 text"},
}

// foreignFormat names the format of a file that is not a text table, or returns "".
func foreignFormat(start []byte, encodingKnown bool) string {
	letters, controls := make([]rune, len(start)), 0
	for i, b := range start {
		letters[i] = rune(b)
		if b < ' ' && !bytes.ContainsRune([]byte("\t\n\r\f\x1a\x1b"), rune(b)) {
			controls++
		}
	}
	for _, format := range foreignFormats {
		if format.start.MatchString(string(letters)) {
			return format.name
		}
	}
	if controls > 2+len(start)/20 && wideEncoding(start) == "" && !encodingKnown {
		return "a binary file"
	}
	return ""
}

// wideEncoding recognises UTF-16 by its byte-order mark, or by the zero bytes
// that it puts beside ASCII characters.
func wideEncoding(start []byte) string {
	var zeros [2]int
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch most := len(start) / 4; {
	case bytes.HasPrefix(start, []byte("\xff\xfe")) || zeros[1] > most && zeros[0] <= most/8:
		return "UTF-16LE"
	case bytes.HasPrefix(start, []byte("\xfe\xff")) || zeros[0] > most && zeros[1] <= most/8:
		return "UTF-16BE"
	}
	return ""
}
