package tablefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// readBody streams the rows into the builders. Numbers are parsed as they pass
// and their text is not kept, so a column that turns out not to be plain numbers
// is read once more, as text.
func (r *reader) readBody(records grid, l layout, builders []*builder) error {
	first := pass{reader: r, layout: l, builders: builders}
	if err := first.run(records); err != nil {
		return err
	}
	first.report()
	again := pass{reader: r, layout: l, builders: make([]*builder, len(builders)), room: first.rows}
	needed := false
	for j, b := range builders {
		if b.needsText(byte(r.opt.Decimal)) {
			b.restartAsText()
			again.builders[j], needed = b, true
		}
	}
	if !needed {
		return nil
	}
	if err := again.run(records); err != nil {
		return err
	}
	if again.rows != first.rows {
		return fmt.Errorf("%s changed while it was read; read it again", r.name)
	}
	return nil
}

// pass is one run over the rows of data.
type pass struct {
	*reader
	layout
	builders []*builder // nil for a column that this pass leaves out

	rows, room int // rows taken, and rows that the builders have room for
	gap        int // empty rows since the last that was not
	emptyRows  int
	asides     int       // comments and repeats of the header
	footer     []*record // rows that are not data if nothing follows them
	totalsLine int       // the first line that reads "Total" and has data after it
}

func (p *pass) run(records grid) error {
	err := records(p.visit)
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (p *pass) visit(rec *record) error {
	label := rec.firstFilled()
	switch {
	case rec.line < p.firstLine:
		return nil
	case label == nil:
		p.gap++
		return nil
	case p.isAside(rec, label):
		p.asides++
		return nil
	case p.isFooter(rec, label):
		p.footer = append(p.footer, rec.clone())
		return nil
	}
	for _, held := range p.footer {
		if p.totalsLine == 0 && isTotal(held.firstFilled()) {
			p.totalsLine = held.line
		}
		if err := p.take(held); err != nil {
			return err
		}
	}
	// In a single column, an empty line is a missing value.
	for ; p.gap > 0 && len(p.names) == 1; p.gap-- {
		if err := p.take(&record{cells: [][]byte{nil}}); err != nil {
			return err
		}
	}
	p.footer, p.emptyRows, p.gap = nil, p.emptyRows+p.gap, 0
	return p.take(rec)
}

// take adds one row to the builders.
func (p *pass) take(rec *record) error {
	width := len(p.names)
	if n := len(rec.cells); n < p.fewest || n > width && slices.ContainsFunc(rec.cells[width:], func(cell []byte) bool { return len(cell) > 0 }) {
		return p.ragged(rec)
	}
	if p.rows == p.room {
		if err := p.grow(); err != nil {
			return err
		}
	}
	for j, b := range p.builders {
		switch {
		case b == nil:
		case j < len(rec.cells):
			b.add(rec.cells[j], rec.line)
		default:
			b.add(nil, rec.line)
		}
	}
	if p.rows++; p.rows == p.opt.Rows {
		return errEnough
	}
	return nil
}

// grow makes room for the rows that the file's size promises, so that a large
// table is not copied again and again.
func (p *pass) grow() error {
	width := len(p.names)
	if err := p.opt.Limits.checkShape(p.name, p.rows+1, width); err != nil {
		return err
	}
	expected := int(1.03 * float64(p.rows) * float64(p.size) / float64(max(p.done, 1)))
	whole := min(max(expected, p.rows+p.rows/8)+8, p.opt.Limits.Cells/width, cmp.Or(p.opt.Rows, math.MaxInt))
	p.room = min(whole, 32*p.rows+8)
	const fairSample = 200 // rows, from which the size of the whole can be told
	if p.rows < fairSample {
		whole = p.room
	}
	if err := checkRoom(p.name, 8*float64(width)*float64(whole-p.rows), "read a part of it with ReadConfig.Rows"); err != nil {
		return err
	}
	for _, b := range p.builders {
		if b != nil {
			b.values = append(make([]float64, 0, p.room), b.values...)
			if p.rows >= fairSample {
				memory.Tidy()
			}
		}
	}
	return nil
}

func (p *pass) ragged(rec *record) error {
	expected := fmt.Sprintf("the other rows have %d", len(p.names))
	if p.header != nil {
		expected = fmt.Sprintf("the header on line %d has %d", p.header.line, len(p.names))
	}
	remedy := "check that the row is whole, and mark a missing cell with NA"
	if len(rec.cells) > len(p.names) {
		remedy = "put quotes around any text or number that holds the delimiter"
	}
	return fmt.Errorf("%s line %d has %s, but %s; %s; or set ReadConfig.Delimiter, or ReadConfig.Skip if the table starts lower down",
		p.name, rec.line, number.Count(len(rec.cells), "cell"), expected, remedy)
}

// isAside reports whether rec is a comment, or the header of a second file that
// was joined to the first.
func (p *pass) isAside(rec *record, label []byte) bool {
	if label[0] == '#' && len(rec.cells) != len(p.names) && len(p.names) > 1 && !missingMarkers[string(label)] {
		return true
	}
	return p.header != nil && p.hasNumbers && label[0] >= 'A' &&
		slices.EqualFunc(rec.cells, p.header.cells, func(cell []byte, name string) bool { return string(cell) == name })
}

var (
	totalWords = setOf("total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal")
	noteStart  = regexp.MustCompile("^(?i:sources?\\b|notes?\\b|\\*|©|```)")
)

func isTotal(label []byte) bool {
	return label[0] >= 'A' && len(label) <= len("grand total:") && totalWords[strings.TrimSuffix(strings.ToLower(string(label)), ":")]
}

// isFooter reports whether rec would be a total or a footnote at the end of the file.
func (p *pass) isFooter(rec *record, label []byte) bool {
	const longestFooter = 50
	switch {
	case p.opt.Rows > 0 || p.rows == 0 || len(p.names) == 1 || len(p.footer) == longestFooter:
		return false
	case isTotal(label):
		return p.hasNumbers && p.totalsLine == 0
	case slices.ContainsFunc(rec.cells[1:], func(cell []byte) bool { return len(cell) > 0 }):
		return false
	}
	apart := p.gap > 0 || len(p.footer) > 0 || len(rec.cells) < p.fewest
	words := bytes.ContainsAny(label, " :") && kindOf(string(label)) == textCell
	return apart && words || (apart || words) && noteStart.Match(label)
}

func (p *pass) report() {
	if n := p.emptyRows + p.gap; n > 0 {
		p.note("dropped %s", number.Count(n, "empty row"))
	}
	if p.asides > 0 {
		p.note("skipped %s with a comment or the header again", number.Count(p.asides, "line"))
	}
	if p.totalsLine > 0 {
		p.doubt("line %d looks like a total but has data after it, so it was kept; remove such rows if they are not observations", p.totalsLine)
	}
	if n := len(p.footer); n > 0 {
		p.doubt("skipped %s below the table as totals or notes, starting with %s; to keep rows of data, give their number in ReadConfig.Rows",
			lines(p.footer[0].line, p.footer[n-1].line), quote(p.clean(string(p.footer[0].firstFilled()))))
	}
}
