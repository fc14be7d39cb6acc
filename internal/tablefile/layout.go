package tablefile

import "slices"

// layout says where the table lies in its file.
type layout struct {
	names      []string // distinct, one for each column
	unnamed    []bool   // the name was made up
	header     *row     // nil if there is none
	firstLine  int      // the data start on this line or later
	fewest     int      // a row may stop after this many cells
	hasNumbers bool     // some column holds numbers, booleans or dates
}

// findLayout finds the header, and what lies above and below it that is not data.
func (r *reader) findLayout(h head, delimiter byte) layout {
	p := newProfile(h, r.opt.Missing)
	if r.opt.Header == NoHeader {
		return r.nameColumns(nil, h[0].line, p)
	}
	at, found := 0, true
	if r.opt.Header == GuessHeader {
		at, found = r.guessHeader(h, p)
	}
	if slices.ContainsFunc(h[:at], row.isNumbers) {
		r.doubt("skipped %s, which may be another table; to read that one, set ReadConfig.Header to WithHeader and give ReadConfig.Rows", lines(h[0].line, h[at-1].line))
	} else if at > 0 && p.lacksOnlyCorner(h[at-1]) {
		r.doubt("skipped %s above the table; if line %d is the header, set ReadConfig.Header to WithHeader and ReadConfig.Skip to %d",
			lines(h[0].line, h[at-1].line), h[at-1].line, h[at-1].line-1)
	} else if at > 0 {
		r.note("skipped %s above the table, starting with %s", lines(h[0].line, h[at-1].line), h[0].text())
	}
	if !found {
		r.doubt("line %d looks like data, so there is no header and the columns are x1, x2 and so on; if it holds names, set ReadConfig.Header to WithHeader", h[at].line)
		return r.nameColumns(nil, h[at].line, p)
	}
	header := alignHeader(h[at:], p, delimiter)
	return r.nameColumns(&header, r.skipUnits(h[at:], p)+1, p)
}

// profile is what the data look like, judged by rows well below any titles.
type profile struct {
	width int
	kinds []cellKind // the usual kind of each column
	used  int        // the columns that are not empty
	typed int        // the columns of numbers, booleans or dates
	gaps  []string   // the user's own markers of a missing cell
}

func newProfile(h head, gaps []string) profile {
	body, width := h.body()
	p := profile{width: width, kinds: make([]cellKind, width), gaps: gaps}
	for j := range width {
		var counts [dateCell + 1]int
		for _, r := range body {
			counts[p.kindOf(r.cells[j])]++
		}
		counts[missingCell] = 0
		for kind, n := range counts {
			if n > 0 && n >= counts[p.kinds[j]] {
				p.kinds[j] = cellKind(kind)
			}
		}
		if p.kinds[j] != missingCell {
			p.used++
		}
		if p.kinds[j] > textCell {
			p.typed++
		}
	}
	return p
}

func (p profile) kindOf(cell string) cellKind {
	if slices.Contains(p.gaps, cell) {
		return missingCell
	}
	return kindOf(cell)
}

// compare returns the cells of r that fit their typed column, and those that do not.
func (p profile) compare(r row) (values, words []string) {
	for j, cell := range r.cells[:min(len(r.cells), p.width)] {
		switch kind := p.kindOf(cell); {
		case p.kinds[j] <= textCell || kind == missingCell:
		case kind == p.kinds[j]:
			values = append(values, cell)
		default:
			words = append(words, cleanText(cell))
		}
	}
	return values, words
}

// fill counts the cells of r that are in use. The corner above row names counts.
func fill(r row) int {
	if r.cells[0] == "" {
		return r.filled() + 1
	}
	return r.filled()
}

// spans reports whether r has enough cells to be a row of the table.
func (p profile) spans(r row) bool {
	return len(r.cells) >= p.width-1 && 2*fill(r) >= p.used
}

func (p profile) isData(r row) bool {
	values, words := p.compare(r)
	return len(r.cells) == p.width && p.spans(r) && len(values) > len(words) && !isDetail(r)
}
