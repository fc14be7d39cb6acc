package tablefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/internal/table"
)

// workbookShare is how much smaller than Limits.Bytes a workbook must be: its
// XML is held in memory, at several times its size.
const workbookShare = 16

// workbookGrowth is about how many times its unpacked size a workbook takes to read.
const workbookGrowth = 4

// readWorkbook reads one sheet of an .xlsx file of the given unpacked size.
func (r *reader) readWorkbook(file *io.SectionReader, size int64) ([]*table.Column, error) {
	if size > r.opt.Limits.Bytes/workbookShare {
		return nil, &limitError{r.name, "Bytes", "bytes when unpacked (a workbook may have a sixteenth of the limit)", r.opt.Limits.Bytes / workbookShare}
	}
	if err := checkRoom(r.name, workbookGrowth*float64(size), "save the sheet as .csv"); err != nil {
		return nil, err
	}
	// The library takes no context, so it works apart, on a copy of the reader's
	// state, and is left behind if the user stops.
	type outcome struct {
		sheet *sheet
		err   error
	}
	done := make(chan outcome, 1)
	go func(apart reader) {
		s, err := apart.loadSheet(file)
		done <- outcome{s, err}
	}(*r)
	select {
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	case o := <-done:
		if o.err != nil {
			return nil, o.err
		}
		if len(o.sheet.others) > 0 && r.opt.Sheet == "" {
			r.note("read the sheet %q; ReadConfig.Sheet can choose %s instead", o.sheet.name, spell.List(o.sheet.others))
		}
		if o.sheet.uncomputed != "" {
			r.doubt("formulas such as the one in %s have no saved result and were read as missing; open the workbook in a spreadsheet and save it", o.sheet.uncomputed)
		}
		r.done = r.size
		return r.readGrid(o.sheet.records(r.opt.Skip), ',')
	}
}

// sheet is the cells of a worksheet, spelled as in a text file.
type sheet struct {
	book   *excelize.File
	name   string
	others []string // the workbook's other sheets
	rows   [][]string
	width  int

	uncomputed string       // the address of a formula that has no saved result
	dateStyles map[int]bool // by style number, as they are met
}

func (r *reader) loadSheet(file io.Reader) (s *sheet, err error) {
	defer r.contain(&err)
	limit := r.opt.Limits.Bytes
	book, err := excelize.OpenReader(file, excelize.Options{RawCellValue: true, UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, r.damaged(err)
	}
	defer func() { _ = book.Close() }()
	names := book.GetSheetList()
	if r.opt.Sheet != "" && !slices.Contains(names, r.opt.Sheet) {
		return nil, fmt.Errorf("%s has no sheet %q; %s", r.name, r.opt.Sheet, spell.Hint(r.opt.Sheet, names))
	}
	for i, name := range names {
		if visible, _ := book.GetSheetVisible(name); name != r.opt.Sheet && (r.opt.Sheet != "" || !visible) {
			continue
		}
		next := &sheet{book: book, name: name, others: slices.Concat(names[:i], names[i+1:]), dateStyles: map[int]bool{}}
		if err := r.loadRows(next); err != nil {
			return nil, err
		}
		if next.holdsData() {
			return next, r.respell(next)
		}
		if s == nil && next.width > 0 {
			s = next
		}
	}
	if s == nil {
		return nil, r.empty()
	}
	return s, r.respell(s)
}

// holdsData tells a table from a cover sheet: it has rows with several cells,
// among them a number.
func (s *sheet) holdsData() bool {
	return s.width > 1 && len(s.rows) > 1 && slices.ContainsFunc(s.rows[1:], func(cells []string) bool { return slices.ContainsFunc(cells, isNumber) })
}

// contain turns a library's panic on a malformed file into an error.
func (r *reader) contain(err *error) {
	if cause := recover(); cause != nil {
		*err = r.damaged(fmt.Errorf("%v", cause))
	}
}

func (r *reader) loadRows(s *sheet) error {
	rows, err := s.book.Rows(s.name)
	if err != nil {
		return r.damaged(err)
	}
	defer func() { _ = rows.Close() }()
	r.task.Stage("loading the sheet", 0)
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return r.damaged(err)
		}
		s.rows, s.width = append(s.rows, cells), max(s.width, len(cells))
		r.task.Add(1)
		if len(cells) == 0 {
			continue // formatting alone can reach the last row of a sheet
		}
		if err := cmp.Or(r.ctx.Err(), r.opt.Limits.checkShape(r.name, len(s.rows), s.width)); err != nil {
			return err
		}
	}
	for len(s.rows) > 0 && len(s.rows[len(s.rows)-1]) == 0 {
		s.rows = s.rows[:len(s.rows)-1]
	}
	return rows.Error()
}

// respell rewrites the cells that are stored as numbers but are dates or
// booleans, and repeats a cell that is merged down over several rows.
func (r *reader) respell(s *sheet) error {
	properties, propertiesErr := s.book.GetWorkbookProps()
	merged, mergedErr := s.book.GetMergeCells(s.name, true)
	if err := errors.Join(propertiesErr, mergedErr); err != nil {
		return r.damaged(err)
	}
	s.uncomputed = s.findUncomputed()
	from1904 := properties.Date1904 != nil && *properties.Date1904
	r.task.Stage("reading the cells", int64(len(s.rows)))
	for i, cells := range s.rows {
		for j, cell := range cells {
			if v, err := strconv.ParseFloat(cell, 64); err == nil {
				cells[j] = cmp.Or(s.spell(i, j, v, from1904, byte(r.opt.Decimal)), cell)
			}
		}
		if r.task.Add(1); r.ctx.Err() != nil {
			return r.ctx.Err()
		}
	}
	for _, area := range merged {
		left, top, _ := excelize.CellNameToCoordinates(area.GetStartAxis()) // a bad name gives -1
		_, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		for i := top; top > 0 && i < min(bottom, len(s.rows)) && left <= len(s.rows[top-1]); i++ {
			if len(s.rows[i]) > 0 { // a row stops at its last filled cell
				s.rows[i] = append(s.rows[i], make([]string, max(left-len(s.rows[i]), 0))...)
				s.rows[i][left-1] = s.rows[top-1][left-1]
			}
		}
	}
	return nil
}

// findUncomputed looks in the first rows for a formula with no result, as scripts
// write them.
func (s *sheet) findUncomputed() string {
	const mostRows = 50
	for i, cells := range s.rows[:min(len(s.rows), mostRows)] {
		for j, cell := range cells {
			if cell != "" {
				continue
			}
			address, _ := excelize.CoordinatesToCellName(j+1, i+1) // the cell came from the sheet
			formula, _ := s.book.GetCellFormula(s.name, address)
			if kind, _ := s.book.GetCellType(s.name, address); formula != "" && kind != excelize.CellTypeFormula { // that type has a text result
				return address
			}
		}
	}
	return ""
}

// spell returns the text for a cell whose stored form is v, or "" if it is text.
func (s *sheet) spell(i, j int, v float64, from1904 bool, decimal byte) string {
	address, _ := excelize.CoordinatesToCellName(j+1, i+1) // the cell came from the sheet
	switch kind, _ := s.book.GetCellType(s.name, address); {
	case kind == excelize.CellTypeBool:
		return strconv.FormatBool(v != 0)
	case kind != excelize.CellTypeNumber && kind != excelize.CellTypeUnset:
		return ""
	}
	if s.showsDate(address) {
		if t, err := excelize.ExcelDateToTime(v, from1904); err == nil {
			return strings.TrimSuffix(t.Round(time.Millisecond).Format(time.DateTime+".999"), " 00:00:00")
		}
	}
	return formatNumber(v, decimal, true)
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	formatDateCode = regexp.MustCompile(`(?i)[dy]`)
)

// showsDate reports whether a cell's number format shows a day.
func (s *sheet) showsDate(address string) bool {
	id, _ := s.book.GetCellStyle(s.name, address) // a cell without a style has the default one
	isDate, known := s.dateStyles[id]
	if known {
		return isDate
	}
	if style, err := s.book.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		isDate = formatDateCode.MatchString(formatLiterals.ReplaceAllString(*style.CustomNumFmt, ""))
	} else if err == nil {
		// The built-in date formats of ECMA-376, 18.8.30, with the East Asian ones.
		n := style.NumFmt
		isDate = n >= 14 && n <= 17 || n == 22 || n >= 27 && n <= 31 || n == 36 || n >= 50 && n <= 58
	}
	s.dateStyles[id] = isDate
	return isDate
}

func (s *sheet) records(skip int) grid {
	return func(visit func(*record) error) error {
		rec := record{cells: make([][]byte, s.width)}
		for i := skip; i < len(s.rows); i++ {
			rec.line = i + 1
			clear(rec.cells)
			for j, cell := range s.rows[i] {
				rec.cells[j] = trim([]byte(cell))
			}
			if err := visit(&rec); err != nil {
				return err
			}
		}
		return nil
	}
}
