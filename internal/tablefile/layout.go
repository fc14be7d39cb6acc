package tablefile

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// layout says where the table lies in its file.
type layout struct {
	names      []string // distinct, one for each column
	unnamed    []bool   // the name was made up
	header     *row     // nil if there is none
	firstLine  int      // the data start on this line or later
	fewest     int      // a row may stop after this many cells
	hasNumbers bool     // some column holds numbers, booleans or dates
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
	return len(r.cells) == p.width && p.spans(r) && len(values) > len(words) && !strings.HasSuffix(r.cells[0], ":")
}

// findLayout finds the header, and what lies above and below it that is not data.
func (r *reader) findLayout(h head, delimiter byte) layout {
	p := newProfile(h, r.opt.Missing)
	if first := h[0]; r.opt.Header == NoHeader {
		return r.nameColumns(nil, first.line, p)
	}
	at, found := 0, true
	if r.opt.Header == GuessHeader {
		at, found = r.guessHeader(h, p)
	}
	if at > 0 {
		r.note("skipped %s above the table, starting with %s", lines(h[0].line, h[at-1].line), h[0].text())
	}
	if !found {
		r.doubt("line %d looks like data, so there is no header and the columns are x1, x2 and so on; if it holds names, set ReadConfig.Header to WithHeader", h[at].line)
		return r.nameColumns(nil, h[at].line, p)
	}
	header := alignHeader(h[at:], p, delimiter)
	return r.nameColumns(&header, r.skipUnits(h[at:], p)+1, p)
}

// guessHeader returns the index of the header, or else of the first row of data.
func (r *reader) guessHeader(h head, p profile) (at int, found bool) {
	if r.opt.Skip > 0 {
		h = h[:min(len(h), 2)]
		return 0, !p.isData(h[0]) || r.namesAreNumbers(h, p)
	}
	data := slices.IndexFunc(h, p.isData)
	if data < 0 { // with nothing but text, the first full row will have to do
		return max(0, slices.IndexFunc(h, func(r row) bool { return p.spans(r) && 2*fill(r) > p.used })), true
	}
	best := -1
	for i, candidate := range h[:data] {
		if _, words := p.compare(candidate); len(words) > 0 && p.spans(candidate) && (best < 0 || p.betterHeader(h, i, best)) {
			best = i
		}
	}
	switch {
	case best >= 0 && (fill(h[best]) > 1 || !r.namesAreNumbers(h[data:], p)):
		return best, true
	case r.namesAreNumbers(h[data:], p):
		return data, true
	case data > 0 && h[data-1].filled() > 1 && len(h[data-1].cells) != p.width && !isComment(h[data-1]):
		return data - 1, true // a header of the wrong length, which the first row will show
	}
	for data > 0 && len(h[data-1].cells) == p.width && !isComment(h[data-1]) {
		if values, _ := p.compare(h[data-1]); len(values) == 0 && h[data-1].filled() == 1 && kindOf(h[data-1].cells[0]) == textCell {
			break
		}
		data-- // a row of data that is mostly missing
	}
	return data, false
}

func isComment(r row) bool { return strings.HasPrefix(r.cells[0], "#") }

// betterHeader reports whether row i is a likelier header than the earlier row old.
func (p profile) betterHeader(h head, i, old int) bool {
	_, words := p.compare(h[i])
	fits, oldFits := len(h[i].cells) == p.width, len(h[old].cells) == p.width
	switch {
	case len(words) < p.typed-1 && p.typed > 1, h[i].line == h[old].line+1 && fill(h[old]) >= p.used && areUnits(words):
		return false
	case isComment(h[old]) && h[old].cells[0] != "#" || strings.HasSuffix(h[old].cells[0], ":") || len(h[old].cells) > p.width+1:
		return true
	case h[i].line > h[i-1].line+1 && fits && len(words) >= p.typed: // titles often end with an empty line
		return fill(h[i]) >= min(fill(h[old]), p.used)
	case len(h[old].cells) == p.width-1 && p.width > 2: // R's header above row names, unless a full one follows
		return fits && len(words) == p.typed && !h[old].quoted
	case fits != oldFits:
		return fits && len(words) == p.typed
	case fill(h[i]) != fill(h[old]):
		return fill(h[i]) > fill(h[old]) && len(words) >= p.typed-1
	}
	// Row old names groups of columns: it repeats them, or leaves the first out.
	return p.typed > 1 && distinct(h[i].cells) > distinct(h[old].cells) || h[i].filled() > h[old].filled() && !h[old].quoted
}

func distinct(cells []string) int { return len(setOf(cells...)) }

// namesAreNumbers reports whether h[0] is a header although it looks like data:
// it has a word above numbers, or it counts up evenly as years, wavelengths and
// pandas' default names do.
func (r *reader) namesAreNumbers(h head, p profile) bool {
	values, words := p.compare(h[0])
	named := len(words) > 0
	if len(h) > 1 && !named {
		below, _ := p.compare(h[1])
		named = countsUp(values) && (len(values) > 1 && !countsUp(below) || h[0].cells[0] == "" && values[0] == "0")
	}
	if named && len(values) > 0 {
		r.doubt("line %d was taken for the header although it holds numbers; if it is data, set ReadConfig.Header to NoHeader", h[0].line)
	}
	return named
}

func countsUp(cells []string) bool {
	const firstWavelength, lastYear = 200, 2200
	var start, step float64
	for i, cell := range cells {
		p, ok := parsePlain([]byte(cell))
		if i == 0 {
			start = p.value
		} else if i == 1 {
			step = p.value - start
		}
		if !ok || p.mark != 0 || p.value != start+float64(i)*step {
			return false
		}
	}
	switch {
	case len(cells) == 0:
		return false
	case start == 0:
		return step == 1 || len(cells) == 1
	}
	return start >= firstWavelength && start <= lastYear && step > 0 && (step == 1 || len(cells) > 2)
}

// alignHeader returns the header h[0] with one cell for each column.
func alignHeader(h head, p profile, delimiter byte) row {
	header := h[0]
	cells := slices.Clone(header.cells)
	if delimiter == spaces && cells[0] == "#" && len(cells) == p.width+1 {
		cells = cells[1:] // NumPy writes its header as a comment
	}
	cells[0] = strings.TrimPrefix(cells[0], "# ")
	// R leaves out the corner above its row names. Between commas that could as
	// well be an unquoted decimal comma, so the names must be in quotes there.
	if len(cells) == p.width-1 && len(h) > 1 && p.kinds[p.width-1] != missingCell && (h[1].quoted || delimiter != ',') {
		labels := make([]string, len(h)-1)
		for i, r := range h[1:] {
			labels[i] = r.cells[0]
		}
		if distinct(labels) == len(labels) && !slices.ContainsFunc(labels, isFraction) {
			cells = slices.Insert(cells, 0, "")
		}
	}
	header.cells = cells
	return header
}

func isFraction(cell string) bool {
	p, ok := parsePlain([]byte(cell))
	return ok && p.value != math.Trunc(p.value)
}

// unit matches what stands in a row of units.
var unit = regexp.MustCompile(`^([\[(].*[^\d.,].*[\])]|[\[(]1?[\])]|[%‰\p{Sc}]|°.?|` +
	`[kMGdcmµμunp]?(g|m|s|l|L|mol|M|Pa|W|Wh|V|A|J|N|K|Hz|bar|cal|U|IU)[23²³]?([/·*].+)?|1/.+|` +
	`(?i:years?|yrs?|months?|weeks?|days?|hours?|h|min|sec|mmHg|bpm|ppm|ppb|lbs?|oz|ft|in|deg.?|units?|count|score|points|percent|usd|eur|gbp|chf))$`)

// rule matches the line under the header of a Markdown or database table.
var rule = regexp.MustCompile(`^[-+:=]*(-----|=====)[-+:=]*$`)

func areUnits(words []string) bool {
	known := 0
	for _, word := range words {
		if unit.MatchString(word) {
			known++
		}
	}
	return 2*known > len(words)
}

// skipUnits returns the last line of the header h[0] and of the rows of units or
// descriptions under it.
func (r *reader) skipUnits(h head, p profile) (lastLine int) {
	if r.opt.UnitRows != 0 {
		return h[min(max(r.opt.UnitRows, 0), len(h)-1)].line
	}
	for i := 1; i < len(h); i++ {
		values, words := p.compare(h[i])
		switch {
		case rule.MatchString(strings.Join(h[i].cells, "")):
			r.note("skipped the rule on line %d", h[i].line)
		case len(values) == 0 && areUnits(words) || i == 1 && onlyDashes(h[1:]):
			r.note("skipped the units on line %d, %s", h[i].line, h[i].text())
		case len(values) == 0 && distinct(words) > 1 && len(h[i].cells) == len(h[0].cells) && !slices.ContainsFunc(words, hasDigit):
			r.doubt("skipped line %d, %s, which has words where numbers belong; if it is data, set ReadConfig.UnitRows to -1", h[i].line, h[i].text())
		default:
			return h[i-1].line
		}
	}
	return h[len(h)-1].line
}

// onlyDashes reports whether h[0] says "no unit" for every column, with a dash
// that no later row uses for a missing cell.
func onlyDashes(h head) bool {
	dashes := func(r row) int {
		return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell != "-" }))
	}
	return len(h[0].cells) > 1 && dashes(h[0]) == h[0].filled() && !slices.ContainsFunc(h[1:], func(r row) bool { return dashes(r) > 0 })
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
