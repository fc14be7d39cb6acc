package datasets

import (
	"context"

	"github.com/stonotes/stonotes/internal/tablefile"
)

// ReadConfig overrules the guesses of Read. The zero value guesses everything.
type ReadConfig struct {
	Delimiter rune   // 0 guesses among ',', ';', '\t', '|' and ' ', which means any run of spaces
	Decimal   rune   // '.' or ','; the other may then mark thousands; 0 guesses
	Encoding  string // such as "shift_jis"; "" takes UTF-8, UTF-16 or Windows-1252
	Dates     DateOrder

	Skip     int // lines above the header; 0 looks for titles
	Header   Header
	UnitRows int // rows between the header and the data; 0 looks for units, -1 says there are none
	Rows     int // rows of data to read; 0 reads all but totals and notes at the end

	Missing   []string            // markers of a missing cell besides the usual ones, such as "n.d." or "-999"
	MissingIn map[string][]string // for a column, its only markers besides an empty cell
	Text      []string            // columns to keep as written, even "NA" or "007"

	Sheet  string   // the sheet of a workbook, or the file in a zip archive; "" takes the first sheet with a table
	Arrays []string // the arrays of an .npz file; nil takes all

	Limits Limits
}

// Header says whether a file names its columns.
type Header int

// The choices of Header.
const (
	GuessHeader Header = iota
	WithHeader         // the first line after those skipped holds the names
	NoHeader           // the columns are x1, x2 and so on
)

// DateOrder says how to read a date such as 01/02/2024.
type DateOrder int

// The choices of DateOrder.
const (
	GuessDates DateOrder = iota // from a day past the 12th in the same column
	DayFirst
	MonthFirst
)

// Limits keep a wrong or hostile file from taking all of the memory.
type Limits struct {
	Cells     int   // rows times columns; 0 means 250 million, which take 2 GB
	Columns   int   // 0 means a million
	LineBytes int   // 0 means 64 MiB
	Bytes     int64 // after unpacking; 0 means 8 GiB; a workbook may have a sixteenth of it
}

// Read reads the table in a file: delimited text, which may be packed with gzip
// or zip, an Excel workbook (.xlsx), or NumPy arrays (.npy, .npz). The content
// tells the format, whatever the name.
//
// Read finds the delimiter, the decimal mark, the encoding, the header, any
// titles, units and totals, and the type of each column from all of its cells.
// The table's summary lists these guesses. Where the delimiter or the decimal
// mark could be either of two, the error names the line and the setting that
// decides. A column with a stray cell, or with dates in a doubtful order, stays
// text and carries a warning; [Table.Data] refuses it if it is used.
//
// If ctx is canceled, Read returns promptly with an error wrapping ctx.Err().
func Read(ctx context.Context, path string, cfg ReadConfig) (*Table, error) {
	return wrap(tablefile.Read(ctx, path, tablefile.Options{
		Delimiter: cfg.Delimiter, Decimal: cfg.Decimal, Encoding: cfg.Encoding, Dates: tablefile.DateOrder(cfg.Dates),
		Skip: cfg.Skip, Header: tablefile.Header(cfg.Header), UnitRows: cfg.UnitRows, Rows: cfg.Rows,
		Missing: cfg.Missing, MissingIn: cfg.MissingIn, Text: cfg.Text,
		Sheet: cfg.Sheet, Arrays: cfg.Arrays, Limits: tablefile.Limits(cfg.Limits),
	}))
}
