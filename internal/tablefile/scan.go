package tablefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
)

// record is one row of a file, split into trimmed cells. The cells are valid
// only until the next record is read.
type record struct {
	line   int
	cells  [][]byte
	quoted bool // the first cell was in quotes
	torn   bool // a quote is out of place, as happens when the delimiter is wrong
}

// A grid calls visit for each record of a file from the first, until visit
// returns an error. It can be run again.
type grid func(visit func(*record) error) error

// errEnough ends a run of a grid early.
var errEnough = errors.New("enough records")

// Two delimiters are special.
const (
	oneColumn = '\n' // a line is never split
	spaces    = ' '  // any run of spaces and tabs splits
)

// scanner splits text into records. It stands in for encoding/csv, which has no
// limit on a line, no bare carriage returns, no runs of spaces and no padding
// after a quote, and which allocates for every record.
type scanner struct {
	source    string
	delimiter byte
	limits    Limits

	lines    *bufio.Scanner
	line     int // the number of the last line read
	searched int // bytes of the unfinished line that hold no line end

	record   record
	unquoted []byte // the cells of a record with quotes, end to end
	ends     []int  // where each of them ends
}

func newScanner(source string, text io.Reader, delimiter byte, limits Limits) *scanner {
	s := &scanner{source: source, delimiter: delimiter, limits: limits, lines: bufio.NewScanner(text)}
	longest := min(limits.LineBytes, math.MaxInt-2) + 2
	s.lines.Buffer(make([]byte, min(64<<10, longest)), longest)
	s.lines.Split(s.splitLine)
	return s
}

// splitLine is a bufio.SplitFunc for lines that end in LF, CRLF or CR.
func (s *scanner) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// Searching in windows keeps the cost linear when one of the two bytes never comes.
	const window = 512
	for s.searched < len(data) {
		part := data[s.searched:min(s.searched+window, len(data))]
		length := min(indexOrEnd(part, '\n'), indexOrEnd(part, '\r'))
		if s.searched += length; length == len(part) {
			continue
		}
		end := s.searched
		if data[end] == '\r' && end+1 == len(data) && !atEOF {
			return 0, nil, nil // a line feed may follow
		}
		s.searched = 0
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		s.searched = 0
		return len(data), bytes.TrimRight(data, "\x1a"), nil // DOS programs end a file with Ctrl-Z
	}
	return 0, nil, nil
}

func indexOrEnd(text []byte, b byte) int {
	if i := bytes.IndexByte(text, b); i >= 0 {
		return i
	}
	return len(text)
}

// nextLine returns the next line, or io.EOF.
func (s *scanner) nextLine() ([]byte, error) {
	more := s.lines.Scan()
	s.line++
	switch err := s.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, s.tooLong(s.line)
	case err != nil:
		return nil, err
	case !more:
		return nil, io.EOF
	case s.line-1 > s.limits.Cells: // even an empty line takes time
		return nil, s.limits.checkShape(s.source, s.line, 1)
	}
	return s.lines.Bytes(), nil
}

func (s *scanner) tooLong(line int) error {
	return &limitError{fmt.Sprintf("%s line %d", s.source, line), "LineBytes", "bytes", int64(s.limits.LineBytes)}
}

// each visits the records after the first skip lines.
func (s *scanner) each(skip int, visit func(*record) error) error {
	for {
		line, err := s.nextLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && s.line > skip {
			if err = s.split(line); err == nil {
				err = visit(&s.record)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (s *scanner) split(line []byte) error {
	s.record = record{line: s.line, cells: s.record.cells[:0]}
	if bytes.IndexByte(line, '"') >= 0 {
		return s.splitQuoted(line)
	}
	if s.delimiter == spaces {
		line = trim(line)
	}
	for len(s.record.cells) < s.limits.Columns {
		end := s.cellEnd(line)
		s.record.cells = append(s.record.cells, trim(line[:end]))
		if end == len(line) {
			return nil
		}
		if line = line[end+1:]; s.delimiter == spaces {
			line = trim(line)
		}
	}
	return s.limits.checkShape(s.source, 1, s.limits.Columns+1)
}

func (s *scanner) cellEnd(line []byte) int {
	if s.delimiter != spaces {
		return indexOrEnd(line, s.delimiter)
	}
	for i, b := range line {
		if isPadding(b) {
			return i
		}
	}
	return len(line)
}

// splitQuoted splits a record with quotes, which may span lines. A quote is
// special only at the start of a cell, so that 5" is plain text.
func (s *scanner) splitQuoted(line []byte) (err error) {
	s.unquoted, s.ends = s.unquoted[:0], s.ends[:0]
	for more := true; more; {
		for len(line) > 0 && isPadding(line[0]) && (line[0] != s.delimiter || s.delimiter == spaces) {
			line = line[1:]
		}
		if len(line) > 0 && line[0] == '"' {
			s.record.quoted = s.record.quoted || len(s.ends) == 0
			if line, err = s.readQuoted(line[1:]); err != nil {
				return err
			}
		}
		end := s.cellEnd(line)
		s.record.torn = s.record.torn || bytes.Count(line[:end], []byte(`"`))%2 == 1
		s.unquoted = append(s.unquoted, line[:end]...)
		if s.ends = append(s.ends, len(s.unquoted)); len(s.ends) > s.limits.Columns {
			return s.limits.checkShape(s.source, 1, len(s.ends))
		}
		if more = end < len(line) && (s.delimiter != spaces || len(trim(line[end:])) > 0); more {
			line = line[end+1:]
		}
	}
	start := 0
	for _, end := range s.ends {
		s.record.cells, start = append(s.record.cells, trim(s.unquoted[start:end])), end
	}
	return nil
}

// readQuoted takes the text up to the closing quote and returns the rest of its line.
func (s *scanner) readQuoted(line []byte) (rest []byte, err error) {
	for opened, escapes := s.line, false; len(s.unquoted) <= s.limits.LineBytes; {
		text, after, found := bytes.Cut(line, []byte(`"`))
		s.unquoted = append(s.unquoted, text...)
		doubled := bytes.HasPrefix(after, []byte(`"`))
		switch {
		case found && bytes.HasSuffix(text, []byte(`\`)) && (escapes || !doubled && s.goesOn(after)):
			s.unquoted[len(s.unquoted)-1], line, escapes = '"', after, true // as R's write.table escapes it
		case doubled:
			s.unquoted, line = append(s.unquoted, '"'), after[1:]
		case found:
			torn := s.goesOn(after)
			if s.record.torn = s.record.torn || torn; torn && s.line > opened {
				return nil, s.strayQuote(opened) // it has swallowed rows up to some other quote
			}
			return after, nil
		default:
			s.unquoted = append(s.unquoted, '\n')
			if line, err = s.nextLine(); errors.Is(err, io.EOF) {
				return nil, s.strayQuote(opened)
			} else if err != nil {
				return nil, err
			}
		}
	}
	return nil, s.tooLong(s.record.line)
}

// goesOn reports whether rest has more text before the next delimiter.
func (s *scanner) goesOn(rest []byte) bool { return len(trim(rest[:s.cellEnd(rest)])) > 0 }

func (s *scanner) strayQuote(line int) error {
	return fmt.Errorf(`%s line %d: a quote opens and is not closed; close it, and double any quote inside the text ("")`, s.source, line)
}

func isPadding(b byte) bool { return b == ' ' || b == '\t' }

func trim(cell []byte) []byte {
	for len(cell) > 0 && isPadding(cell[0]) {
		cell = cell[1:]
	}
	for len(cell) > 0 && isPadding(cell[len(cell)-1]) {
		cell = cell[:len(cell)-1]
	}
	return cell
}

// firstFilled returns the first cell that is not empty, or nil.
func (rec *record) firstFilled() []byte {
	for _, cell := range rec.cells {
		if len(cell) > 0 {
			return cell
		}
	}
	return nil
}

func (rec *record) clone() *record {
	cells := make([][]byte, len(rec.cells))
	for j, cell := range rec.cells {
		cells[j] = bytes.Clone(cell)
	}
	return &record{line: rec.line, cells: cells, quoted: rec.quoted}
}
