package tablefile

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/stonotes/stonotes/internal/atomicfile"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/table"
)

// Dialect is the form of a written text file. It mirrors datasets.WriteConfig.
type Dialect struct {
	Delimiter, Decimal rune
	Missing            string
	BOM                bool
}

// Write replaces the file at path with t, in the format that its name ends in.
func Write(ctx context.Context, path string, t *table.Table, d Dialect) error {
	if err := checkMarks("WriteConfig", d.Delimiter, d.Decimal); err != nil {
		return err
	}
	ctx, task := progress.Start(ctx, "Writing "+filepath.Base(path), int64(t.Len()))
	defer task.Finish()
	w := writer{ctx: ctx, task: task, table: t, Dialect: d}
	name, packed := strings.CutSuffix(strings.ToLower(path), ".gz")
	fill := w.writeText
	switch extension := filepath.Ext(name); {
	case extension == ".xlsx" && !packed:
		fill = w.writeWorkbook
	case extension == ".tsv":
		w.Delimiter = cmp.Or(d.Delimiter, '\t')
	case extension != ".csv" && extension != ".txt":
		return fmt.Errorf("cannot tell a format from the name %s; end it in .csv, .tsv, .txt, one of them with .gz, or .xlsx", path)
	case d.Decimal == ',':
		w.Delimiter = cmp.Or(d.Delimiter, ';')
	}
	w.Delimiter = cmp.Or(w.Delimiter, ',')
	return atomicfile.Write(path, func(file io.Writer) error {
		if !packed {
			return fill(file)
		}
		z := gzip.NewWriter(file)
		return errors.Join(fill(z), z.Close())
	})
}

type writer struct {
	ctx   context.Context
	task  *progress.Task
	table *table.Table
	Dialect
}

// eachRow calls write for every row, until it fails or the user stops.
func (w *writer) eachRow(write func(row int) error) error {
	for row := range w.table.Len() {
		if err := cmp.Or(w.ctx.Err(), write(row)); err != nil {
			return err
		}
		w.task.Add(1)
	}
	return nil
}

func (w *writer) writeText(file io.Writer) error {
	if w.BOM {
		if _, err := io.WriteString(file, "\ufeff"); err != nil {
			return err
		}
	}
	out := csv.NewWriter(file)
	out.Comma = w.Delimiter
	cells := w.table.Names()
	for j, name := range cells {
		cells[j] = guard(name)
	}
	if err := out.Write(cells); err != nil {
		return err
	}
	err := w.eachRow(func(row int) error {
		// An empty cell would vanish between spaces, and so would an empty row.
		missing := w.Missing
		if w.Delimiter == spaces || w.isEmpty(row) {
			missing = cmp.Or(missing, "NA")
		}
		for j, c := range w.table.Columns {
			cells[j] = cmp.Or(w.cell(c, row), missing)
		}
		return out.Write(cells)
	})
	out.Flush()
	return cmp.Or(err, out.Error())
}

func (w *writer) isEmpty(row int) bool {
	for _, c := range w.table.Columns {
		if !math.IsNaN(c.Values[row]) {
			return false
		}
	}
	return true
}

func (w *writer) cell(c *table.Column, row int) string {
	switch v := c.Values[row]; {
	case c.Kind == table.Text:
		return guard(c.Label(row))
	case c.Kind == table.Number && !math.IsNaN(v):
		return formatNumber(v, byte(w.Decimal), w.Delimiter == ';' || w.Decimal == ',')
	}
	return c.Label(row)
}

// guard keeps a spreadsheet from running text as a formula; cleanText undoes it.
func guard(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

// writeWorkbook writes typed cells, so its text needs no guard.
func (w *writer) writeWorkbook(file io.Writer) error {
	if w.table.Len() >= excelize.TotalRows || len(w.table.Columns) > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds at most %d rows and %d columns; save this table as .csv", excelize.TotalRows, excelize.MaxColumns)
	}
	book := excelize.NewFile()
	defer func() { _ = book.Close() }()
	sheet, sheetErr := book.NewStreamWriter(book.GetSheetName(0))
	day, dayErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	moment, momentErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	if err := errors.Join(sheetErr, dayErr, momentErr); err != nil {
		return err
	}
	cells := make([]any, len(w.table.Columns))
	for j, c := range w.table.Columns {
		cells[j] = c.Name
	}
	if err := errors.Join(sheet.SetColWidth(1, len(cells), 16), sheet.SetRow("A1", cells)); err != nil {
		return err
	}
	err := w.eachRow(func(row int) error {
		for j, c := range w.table.Columns {
			cells[j] = workbookCell(c, row, day, moment)
			if text, _ := cells[j].(string); utf8.RuneCountInString(text) > excelize.TotalCellChars {
				return fmt.Errorf("row %d, column %q is too long for a cell of a sheet; save this table as .csv", row+1, c.Name)
			}
		}
		if w.isEmpty(row) {
			cells[0] = "NA"
		}
		return sheet.SetRow(fmt.Sprintf("A%d", row+2), cells)
	})
	if err := cmp.Or(err, sheet.Flush()); err != nil {
		return err
	}
	return book.Write(file)
}

func workbookCell(c *table.Column, row, dayStyle, momentStyle int) any {
	const firstSerialDate = -25508 * table.SecondsPerDay // 1900-03-01; sheets miscount the days before
	switch v := c.Values[row]; {
	case math.IsNaN(v):
		return nil
	case c.Kind == table.Boolean:
		return v != 0
	case c.Kind == table.Number && !math.IsInf(v, 0):
		return v
	case c.Kind == table.Date && v >= firstSerialDate:
		cell := excelize.Cell{StyleID: momentStyle, Value: time.UnixMilli(int64(math.Round(v * 1e3))).UTC()}
		if math.Mod(v, table.SecondsPerDay) == 0 {
			cell.StyleID = dayStyle
		}
		return cell
	}
	return c.Label(row)
}
