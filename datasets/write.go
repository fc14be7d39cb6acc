package datasets

import (
	"context"

	"github.com/stonotes/stonotes/internal/tablefile"
)

// WriteConfig sets the form of a text file. The zero value writes plain CSV.
type WriteConfig struct {
	Delimiter rune   // 0 means a comma, a tab for .tsv, or a semicolon beside decimal commas
	Decimal   rune   // '.' or ','; 0 means '.'
	Missing   string // what stands for a missing cell; "" leaves it empty
	BOM       bool   // start with the byte-order mark by which Excel recognises UTF-8
}

// Write writes the table in the format that path ends in: .csv, .tsv or .txt,
// one of those followed by .gz, or .xlsx. Numbers keep every digit. In a text
// file, text that a spreadsheet would run as a formula gets an apostrophe before
// it, which Read takes off again. If Write fails, an existing file is unchanged.
func (t *Table) Write(ctx context.Context, path string, cfg WriteConfig) error {
	err := errEmpty
	if len(t.content().Columns) > 0 {
		err = tablefile.Write(ctx, path, t.content(), tablefile.Dialect(cfg))
	}
	if err != nil {
		return fail(err)
	}
	return nil
}

// Save is Write with the zero WriteConfig and no way to stop.
func (t *Table) Save(path string) error {
	return t.Write(context.Background(), path, WriteConfig{})
}
