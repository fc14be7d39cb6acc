package tablefile

import (
	"bytes"
	"cmp"
	"io"
	"regexp"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/stonotes/stonotes/internal/table"
)

// separatorHint is the first line with which some programs tell Excel the delimiter.
var separatorHint = regexp.MustCompile(`(?i)^"?sep=([,;\t|: ])"?[,;\t ]*[\r\n]`)

// readText reads a delimited text file that begins with start.
func (r *reader) readText(start []byte) ([]*table.Column, error) {
	decode, err := r.decoder(start)
	if err != nil {
		return nil, err
	}
	delimiter, skip := byte(r.opt.Delimiter), r.opt.Skip
	start, _ = io.ReadAll(decode(bytes.NewReader(start))) // decoders replace what they cannot read
	if hint := separatorHint.FindSubmatch(start); hint != nil {
		delimiter, skip = cmp.Or(delimiter, hint[1][0]), max(skip, 1)
	}
	splitAt := func(delimiter byte) grid {
		return func(visit func(*record) error) error {
			return r.stream(func(content io.Reader) error {
				return newScanner(r.name, decode(content), delimiter, r.opt.Limits).each(skip, visit)
			})
		}
	}
	if delimiter == 0 {
		if delimiter, err = r.chooseDelimiter(splitAt); err != nil {
			return nil, err
		}
	}
	if r.opt.Delimiter == 0 && delimiter != oneColumn {
		r.note("cells are separated by %s", delimiterName(delimiter))
	}
	return r.readGrid(splitAt(delimiter), delimiter)
}

// decoder returns what turns the content into UTF-8 without a byte-order mark.
// Text in no known encoding passes unchanged, and clean mends it cell by cell.
func (r *reader) decoder(start []byte) (func(io.Reader) io.Reader, error) {
	name := cmp.Or(r.opt.Encoding, wideEncoding(start))
	if name == "" {
		mark := int64(len(start) - len(bytes.TrimPrefix(start, []byte("\ufeff"))))
		return func(content io.Reader) io.Reader {
			_, _ = io.CopyN(io.Discard, content, mark) // a fault recurs at the next read
			return content
		}, nil
	}
	encoding, err := htmlindex.Get(name)
	if r.opt.Encoding == "" {
		r.note("the text is in %s", name)
	}
	return func(content io.Reader) io.Reader {
		return transform.NewReader(content, unicode.BOMOverride(encoding.NewDecoder()))
	}, err
}

// readGrid turns records into typed columns.
func (r *reader) readGrid(records grid, delimiter byte) ([]*table.Column, error) {
	head, err := readHead(records)
	if err != nil {
		return nil, err
	}
	if len(head) == 0 {
		return nil, r.empty()
	}
	l := r.findLayout(head, delimiter)
	builders, err := r.newBuilders(l.names)
	if err != nil {
		return nil, err
	}
	if err := r.readBody(records, l, builders); err != nil {
		return nil, err
	}
	columns, err := r.infer(builders, delimiter)
	if err != nil {
		return nil, err
	}
	return r.tidy(columns, l), nil
}
