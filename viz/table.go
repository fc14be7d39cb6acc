package viz

import (
	"encoding/csv"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/stonotes/stonotes/internal/csvtext"
	"github.com/stonotes/stonotes/stonet"
)

// A TableView is a result's summary, ready to be shown or exported.
type TableView struct {
	summary stonet.Summary
	rows    int
	err     error
}

// Table renders a result: its title, facts, table, notes and warnings. For a
// table of your own, pass a [stonet.Summary].
func Table(result stonet.Result) *TableView {
	if isNil(result) {
		return &TableView{err: fmt.Errorf("viz: cannot make the table: %w", errNil)}
	}
	if t, ok := result.(*TableView); ok {
		return t
	}
	t := &TableView{summary: result.Summary()}
	for j, c := range t.summary.Table {
		if j == 0 {
			t.rows = length(c)
		} else if err := sameLength(fmt.Sprintf("column %q", c.Name), length(c), fmt.Sprintf("%q", t.summary.Table[0].Name), t.rows); err != nil {
			return &TableView{err: fmt.Errorf("viz: cannot make the table: %w", err)}
		}
	}
	return t
}

func length(c stonet.Column) int {
	if c.Text != nil {
		return len(c.Text)
	}
	return len(c.Numbers)
}

// Summary returns what the table shows. If the result could not be rendered,
// that is a warning which says why.
func (t *TableView) Summary() stonet.Summary {
	if t.err != nil {
		return stonet.Summary{Warnings: []string{t.err.Error()}}
	}
	return t.summary
}

// String returns the result as plain text, with a long table cut short.
func (t *TableView) String() string { return t.Summary().String() }

// CSV returns the whole table with every digit, or the facts if the result has
// no table. Missing cells are empty. Text that a spreadsheet would take for a
// formula starts with an apostrophe.
func (t *TableView) CSV() (string, error) {
	if t.err != nil {
		return "", t.err
	}
	columns, rows := t.summary.Table, t.rows
	if len(columns) == 0 {
		columns, rows = factColumns(t.summary.Facts), len(t.summary.Facts)
	}
	var b strings.Builder
	w := csv.NewWriter(&b)
	record := make([]string, len(columns))
	for i := -1; i < rows; i++ {
		for j, c := range columns {
			record[j] = csvCell(c, i)
		}
		if len(record) == 1 && record[0] == "" {
			w.Flush()
			b.WriteString("\"\"\n") // readers skip an empty line
		} else if err := w.Write(record); err != nil {
			return "", err
		}
	}
	w.Flush()
	return b.String(), w.Error()
}

// csvCell returns the cell in row i, where row -1 is the header.
func csvCell(c stonet.Column, i int) string {
	switch {
	case i < 0:
		return csvtext.Guard(c.Name)
	case c.Text != nil:
		return csvtext.Guard(c.Text[i])
	}
	return csvtext.Number(c.Numbers[i])
}

func factColumns(facts []stonet.Fact) []stonet.Column {
	names, values := make([]string, len(facts)), make([]string, len(facts))
	for i, f := range facts {
		names[i], values[i] = f.Name, f.Value
	}
	return []stonet.Column{{Name: "name", Text: names}, {Name: "value", Text: values}}
}

// Save writes a file whose extension is .csv, .tex, .html or .txt. The first
// three hold every row; .txt holds what String returns. If it fails, an
// existing file is left as it was.
func (t *TableView) Save(path string) error {
	if t.err != nil {
		return t.err
	}
	var content string
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		content, err = t.CSV()
	case ".tex":
		content, err = t.LaTeX()
	case ".html", ".htm":
		content = t.page()
	case ".txt":
		content = t.String() + "\n"
	default:
		err = fmt.Errorf("viz: cannot save a table as %q; end the name in .csv, .tex, .html or .txt", path)
	}
	if err != nil {
		return err
	}
	return writeFile(path, []byte(content))
}

// missing reports whether the cell in row i has no value.
func missing(c stonet.Column, i int) bool {
	if c.Text != nil {
		return c.Text[i] == ""
	}
	return math.IsNaN(c.Numbers[i])
}
