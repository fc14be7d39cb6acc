package tablefile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/stonotes/stonotes/internal/table"
)

// writeWorkbook writes typed cells, so its text needs no guard. The library's
// streaming writer is no use here: it cuts numbers to 15 digits.
func (w *writer) writeWorkbook(file io.Writer) error {
	if w.table.Len() >= excelize.TotalRows || len(w.table.Columns) > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds at most %d rows and %d columns; save this table as .csv", excelize.TotalRows, excelize.MaxColumns)
	}
	s := sheetWriter{book: excelize.NewFile()}
	defer func() { _ = s.book.Close() }()
	if err := s.start(w.table.Names()); err != nil {
		return err
	}
	err := w.eachRow(func(row int) error {
		if w.isEmpty(row) { // it would vanish
			return s.book.SetCellStr(s.name, fmt.Sprintf("A%d", row+2), "NA")
		}
		for j, c := range w.table.Columns {
			address, _ := excelize.CoordinatesToCellName(j+1, row+2) // the size was checked
			if err := s.setCell(address, c, row); err != nil {
				return fmt.Errorf("row %d, column %q: %w", row+1, c.Name, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.book.Write(file)
}

type sheetWriter struct {
	book                  *excelize.File
	name                  string
	dayStyle, momentStyle int
}

func (s *sheetWriter) start(header []string) error {
	const widthOfAMoment = 19
	var dayErr, momentErr error
	s.name = s.book.GetSheetName(0)
	s.dayStyle, dayErr = s.book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	s.momentStyle, momentErr = s.book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	return errors.Join(dayErr, momentErr, s.book.SetSheetRow(s.name, "A1", &header),
		s.book.SetSheetProps(s.name, &excelize.SheetPropsOptions{DefaultColWidth: new(float64(widthOfAMoment))}))
}

func (s *sheetWriter) setCell(address string, c *table.Column, row int) error {
	const firstSerialDate = -25508 * table.SecondsPerDay // 1900-03-01; sheets miscount the days before
	switch v := c.Values[row]; {
	case math.IsNaN(v):
		return nil
	case c.Kind == table.Boolean:
		return s.book.SetCellBool(s.name, address, v != 0)
	case c.Kind == table.Number && !math.IsInf(v, 0):
		return s.book.SetCellDefault(s.name, address, c.Label(row))
	case c.Kind == table.Date && v >= firstSerialDate:
		style := s.momentStyle
		if math.Mod(v, table.SecondsPerDay) == 0 {
			style = s.dayStyle
		}
		return errors.Join(s.book.SetCellValue(s.name, address, time.UnixMilli(int64(math.Round(v*1e3))).UTC()),
			s.book.SetCellStyle(s.name, address, address, style))
	case utf8.RuneCountInString(c.Label(row)) > excelize.TotalCellChars:
		return errors.New("the text is too long for a cell of a sheet; save this table as .csv")
	}
	return s.book.SetCellStr(s.name, address, c.Label(row))
}
