package tablefile

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/spell"
)

// markers are the ways in which one column says that a cell is missing.
type markers struct {
	texts    map[string]bool
	codes    []float64 // numbers such as -999, however they are spelled
	gapWords bool      // the gapWords count as well
}

func newMarkers(own []string, usual bool) *markers {
	m := &markers{texts: map[string]bool{}, gapWords: usual}
	if usual {
		maps.Copy(m.texts, missingMarkers)
	}
	for _, marker := range own {
		m.texts[cleanText(marker)] = true
		if s := parseSpelled(marker, '.'); s.ok {
			m.codes = append(m.codes, s.value)
		}
	}
	return m
}

// level is one distinct cell of a column.
type level struct {
	text string
	line int // where it first stands
	rows int
}

// builder collects one column. It holds numbers for as long as every cell is a
// plain number or missing. Otherwise it holds indices into the distinct cells,
// and infer decides what they are.
type builder struct {
	name     string
	missing  *markers
	verbatim bool // the user says that it is text
	values   []float64
	gaps     map[string]int // how often each marker was met

	numbers bool // some cell was a number
	mark    byte // their decimal mark
	sure    bool // some mark could not have separated thousands
	spoiled bool // some later cell was not such a number

	index  map[string]int // nil while values holds numbers
	levels []level
}

func (r *reader) newBuilders(names []string) ([]*builder, error) {
	for _, name := range slices.Concat(r.opt.Text, slices.Sorted(maps.Keys(r.opt.MissingIn))) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("ReadConfig names a column %q, which %s does not have; %s", name, r.name, spell.Hint(name, names))
		}
	}
	usual := newMarkers(r.opt.Missing, true)
	builders := make([]*builder, len(names))
	for j, name := range names {
		b := &builder{name: name, missing: usual}
		if r.applyOptions(b); b.verbatim {
			b.restartAsText()
		}
		builders[j] = b
	}
	return builders, nil
}

// applyOptions gives b the settings that name its column.
func (r *reader) applyOptions(b *builder) {
	b.verbatim = slices.Contains(r.opt.Text, b.name)
	if own, ok := r.opt.MissingIn[b.name]; ok || b.verbatim {
		b.missing = newMarkers(own, false)
	}
}

func (b *builder) add(cell []byte, line int) {
	switch {
	case b.spoiled:
	case len(cell) == 0:
		b.values = append(b.values, math.NaN())
	case b.index != nil:
		b.addText(cell, line)
	case b.addNumber(cell):
	case b.numbers:
		b.spoiled = true
	default:
		b.index = map[string]int{}
		b.addText(cell, line)
	}
}

// addNumber adds a cell if it is a plain number like those before it, or missing.
func (b *builder) addNumber(cell []byte) bool {
	p, ok := parsePlain(cell)
	if ok && slices.Contains(b.missing.codes, p.value) || !ok && b.missing.texts[string(cell)] {
		b.countGaps(string(cell), 1)
		b.values = append(b.values, math.NaN())
		return true
	}
	if !ok || p.code || p.mark != 0 && b.mark != 0 && p.mark != b.mark {
		return false
	}
	if p.mark != 0 {
		b.mark, b.sure = p.mark, b.sure || !p.groupLike
	}
	b.values, b.numbers = append(b.values, p.value), true
	return true
}

func (b *builder) addText(cell []byte, line int) {
	i, seen := b.index[string(cell)]
	if !seen {
		i = len(b.levels)
		b.levels = append(b.levels, level{text: string(cell), line: line})
		b.index[b.levels[i].text] = i
	}
	b.levels[i].rows++
	b.values = append(b.values, float64(i))
}

func (b *builder) countGaps(marker string, n int) {
	if b.gaps == nil {
		b.gaps = map[string]int{}
	}
	b.gaps[marker] += n
}

// needsText reports whether the numbers cannot be taken as they were parsed.
func (b *builder) needsText(decimal byte) bool {
	if decimal != 0 {
		return b.spoiled || b.mark != 0 && b.mark != decimal
	}
	return b.spoiled || b.mark != 0 && !b.sure
}

func (b *builder) restartAsText() {
	*b = builder{name: b.name, missing: b.missing, verbatim: b.verbatim, values: b.values[:0], index: map[string]int{}}
}

// spread returns the column that gives each row the value of its level.
func (b *builder) spread(byLevel []float64) []float64 {
	values := make([]float64, len(b.values))
	for row, i := range b.values {
		if values[row] = i; !math.IsNaN(i) {
			values[row] = byLevel[int(i)]
		}
	}
	return values
}
