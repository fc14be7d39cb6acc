package tablefile

import (
	"math"
	"slices"
	"strings"
)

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
	case best >= 0 && fill(h[best]) > 1:
		return best, true
	case r.namesAreNumbers(h[data:], p):
		return data, true
	case best >= 0:
		return best, true
	case data > 0 && p.namesText(h[data-1:]):
		return data - 1, true
	case data > 0 && h[data-1].filled() > 1 && len(h[data-1].cells) != p.width && !isComment(h[data-1]):
		return data - 1, true // a header of the wrong length, which the first row will show
	}
	for data > 0 && len(h[data-1].cells) == p.width && !isComment(h[data-1]) && !isTitle(h[data-1]) {
		data-- // a row of data that is mostly missing
	}
	return data, false
}

// namesText reports whether h[0] is a header although the only numbers are row
// numbers, above which it is empty: it has new words for all the other columns.
func (p profile) namesText(h head) bool {
	if !p.lacksOnlyCorner(h[0]) {
		return false
	}
	for j, name := range h[0].cells {
		recurs := func(r row) bool { return j < len(r.cells) && r.cells[j] == name }
		if j > 0 && (p.kindOf(name) != textCell || slices.ContainsFunc(h[1:], recurs)) {
			return false
		}
	}
	return true
}

// lacksOnlyCorner reports whether r is filled like a header above row names.
func (p profile) lacksOnlyCorner(r row) bool {
	return len(r.cells) == p.width && r.cells[0] == "" && r.filled() == p.width-1
}

func isComment(r row) bool { return strings.HasPrefix(r.cells[0], "#") }

// isDetail reports whether r is a line such as "Exported:,2024-01-31".
func isDetail(r row) bool { return strings.HasSuffix(r.cells[0], ":") }

func isTitle(r row) bool { return isDetail(r) || r.filled() == 1 && kindOf(r.cells[0]) == textCell }

// betterHeader reports whether row i is a likelier header than the earlier row old.
func (p profile) betterHeader(h head, i, old int) bool {
	values, words := p.compare(h[i])
	fits, oldFits := len(h[i].cells) == p.width, len(h[old].cells) == p.width
	switch {
	case len(words) < p.typed-1: // it leaves columns unnamed
		return false
	case h[i].line == h[old].line+1 && fill(h[old]) >= p.used && areUnits(words):
		return false
	case isComment(h[old]) && h[old].cells[0] != "#" || isDetail(h[old]) || len(h[old].cells) > p.width+1:
		return true
	case h[i].line > h[i-1].line+1 && fits && len(words) >= p.typed: // titles often end with an empty line
		return fill(h[i]) >= min(fill(h[old]), p.used)
	case len(h[old].cells) == p.width-1 && p.width > 2: // R's header above row names, unless a full one follows
		return fits && len(words) == p.typed && !h[old].quoted
	case fits != oldFits:
		return fits && len(words) == p.typed
	case fill(h[i]) != fill(h[old]):
		return fill(h[i]) > fill(h[old])
	case len(values) > 0: // data with a stray cell
		return false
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
		start, step := evenSteps(values)
		numbered := start == 1 && step == 1 && len(values) > 2 && slices.ContainsFunc(below, isFraction)
		named = numbered && p.kinds[0] == textCell ||
			countsUp(values) && (len(values) > 1 && !countsUp(below) || h[0].cells[0] == "" && values[0] == "0")
	}
	if named && len(values) > 0 {
		r.doubt("line %d was taken for the header although it holds numbers; if it is data, set ReadConfig.Header to NoHeader", h[0].line)
	}
	return named
}

func countsUp(cells []string) bool {
	const firstWavelength, lastYear = 200, 2200
	start, step := evenSteps(cells)
	if start == 0 {
		return step == 1 || len(cells) == 1
	}
	return start >= firstWavelength && start <= lastYear && step > 0 && (step == 1 || len(cells) > 2)
}

// evenSteps returns the first of evenly spaced numbers and their step, or NaN.
func evenSteps(cells []string) (start, step float64) {
	start = math.NaN()
	for i, cell := range cells {
		p, ok := parsePlain([]byte(cell))
		switch i {
		case 0:
			start = p.value
		case 1:
			step = p.value - start
		}
		// A row of data often starts with 0.0; names from 0 are whole.
		if !ok || start == 0 && p.mark != 0 || math.Abs(start+float64(i)*step-p.value) > 1e-6 {
			return math.NaN(), math.NaN()
		}
	}
	return start, step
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
	if len(cells) == p.width-1 && len(h) > 1 && slices.ContainsFunc(h[1:], row.endsFilled) && (h[1].quoted || delimiter != ',') {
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

func (r row) endsFilled() bool { return r.cells[len(r.cells)-1] != "" }

func isFraction(cell string) bool {
	p, ok := parsePlain([]byte(cell))
	return ok && p.value != math.Trunc(p.value)
}
