package tablefile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/stonotes/stonotes/internal/memory"
)

// Options are the reader's settings. They mirror datasets.ReadConfig, which
// documents them and whose name the messages use.
type Options struct {
	Delimiter, Decimal rune
	Encoding           string
	Skip               int
	Header             Header
	UnitRows, Rows     int
	Missing            []string
	MissingIn          map[string][]string
	Text               []string
	Dates              DateOrder
	Sheet              string
	Arrays             []string
	Limits             Limits
}

// Header says whether the first line holds names.
type Header int

// The choices of Header.
const (
	GuessHeader Header = iota
	WithHeader
	NoHeader
)

// DateOrder says how to read a date such as 01/02/2024.
type DateOrder int

// The choices of DateOrder.
const (
	GuessDates DateOrder = iota
	DayFirst
	MonthFirst
)

// Limits bound the memory and time that one file can take.
type Limits struct {
	Cells, Columns, LineBytes int
	Bytes                     int64
}

// resolve checks the options and fills in the default limits.
func (o Options) resolve() (Options, error) {
	l := o.Limits
	switch {
	case o.Skip < 0 || o.Rows < 0:
		return o, errors.New("ReadConfig.Skip and ReadConfig.Rows cannot be negative")
	case l.Cells < 0 || l.Columns < 0 || l.LineBytes < 0 || l.Bytes < 0:
		return o, errors.New("ReadConfig.Limits cannot be negative; 0 gives the default")
	case o.Header < GuessHeader || o.Header > NoHeader:
		return o, errors.New("ReadConfig.Header must be GuessHeader, WithHeader or NoHeader")
	case o.Dates < GuessDates || o.Dates > MonthFirst:
		return o, errors.New("ReadConfig.Dates must be GuessDates, DayFirst or MonthFirst")
	}
	if _, err := htmlindex.Get(o.Encoding); err != nil && o.Encoding != "" {
		return o, fmt.Errorf(`ReadConfig.Encoding %q is not known; use a name such as "utf-8", "windows-1251" or "shift_jis"`, o.Encoding)
	}
	o.Limits = Limits{
		Cells:     cmp.Or(l.Cells, 250_000_000),
		Columns:   cmp.Or(l.Columns, 1_000_000),
		LineBytes: cmp.Or(l.LineBytes, 64<<20),
		Bytes:     cmp.Or(l.Bytes, 8<<30),
	}
	return o, checkMarks("ReadConfig", o.Delimiter, o.Decimal)
}

func checkMarks(config string, delimiter, decimal rune) error {
	if delimiter != 0 && !strings.ContainsRune(",;\t |:^~!$&*/\\", delimiter) {
		return fmt.Errorf(`%s.Delimiter cannot be %q; use a mark such as ',', ';', '\t', '|' or ' '`, config, delimiter)
	}
	if decimal != 0 && decimal != '.' && decimal != ',' {
		return fmt.Errorf("%s.Decimal cannot be %q; use '.' or ','", config, decimal)
	}
	return nil
}

// limitError reports a file that is larger than one of the Limits.
type limitError struct {
	source, field, what string
	limit               int64
}

func (e *limitError) Error() string {
	return fmt.Sprintf("%s has more than %d %s; raise ReadConfig.Limits.%s if that is right", e.source, e.limit, e.what, e.field)
}

func (l Limits) checkShape(source string, rows, columns int) error {
	if columns > l.Columns {
		return &limitError{source, "Columns", "columns", int64(l.Columns)}
	}
	if rows > l.Cells/max(columns, 1) {
		return &limitError{source, "Cells", "cells", int64(l.Cells)}
	}
	return nil
}

// checkRoom refuses a table that is within the limits but beyond this machine's memory.
func checkRoom(source string, bytes float64, remedy string) error {
	if err := memory.Check(bytes, "reading "+source); err != nil {
		return fmt.Errorf("%w; %s, or split the file", err, remedy)
	}
	return nil
}

func (l Limits) tooLarge(source string) error {
	return &limitError{source, "Bytes", "bytes when unpacked", l.Bytes}
}
