package tablefile

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/table"
)

// infer decides what each column holds.
func (r *reader) infer(builders []*builder, delimiter byte) ([]*table.Column, error) {
	marks := decimalMarks{delimiter: delimiter}
	surveys := make([]*survey, len(builders))
	for j, b := range builders {
		if b.index == nil {
			marks.see(b.mark)
			continue
		}
		r.cleanLevels(b)
		surveys[j] = r.surveyNumbers(b)
		marks.see(surveys[j].provenMark())
	}
	columns := make([]*table.Column, len(builders))
	for j, b := range builders {
		err := r.ctx.Err()
		if columns[j] = (&table.Column{Name: b.name, Values: b.values}); b.index == nil {
			r.remarkOnMark(b.name, b.mark, marks)
		} else if err == nil {
			columns[j], err = r.inferColumn(surveys[j], marks)
		}
		if err != nil {
			return nil, err
		}
		r.suspectCodes(columns[j])
	}
	r.reportGaps(builders)
	return columns, nil
}

// cleanLevels cleans the text of each level, and empties those that mean missing.
func (r *reader) cleanLevels(b *builder) {
	for i := range b.levels {
		l := &b.levels[i]
		if l.text = r.clean(l.text); b.missing.texts[l.text] {
			b.countGaps(l.text, l.rows)
			l.text = ""
		}
	}
}

func (r *reader) inferColumn(s *survey, marks decimalMarks) (*table.Column, error) {
	b := s.builder
	if b.verbatim {
		return b.textColumn(), nil
	}
	if !slices.ContainsFunc(b.levels, func(l level) bool { return l.text != "" }) {
		return b.typedColumn(table.Number, b.tally(func(string) (float64, bool) { return 0, false })), nil
	}
	if s.whole() {
		return r.numberColumn(s, marks)
	}
	booleans := b.tally(parseBoolean)
	if booleans.whole() {
		return b.typedColumn(table.Boolean, booleans), nil
	}
	dates, flaw := r.surveyDates(b)
	if dates.whole() && flaw == "" {
		return b.typedColumn(table.Date, dates), nil
	}

	c := b.textColumn()
	switch {
	case flaw != "":
		c.Flaw = flaw
	case s.most():
		c.Flaw = r.strayFlaw(b, s.tally, "a number")
	case booleans.rows > 0 && booleans.otherRows == s.rows:
		c.Flaw = r.strayFlaw(b, booleans, "true or false")
	case dates.most():
		c.Flaw = r.strayFlaw(b, dates, "a date")
	case dates.stray != nil && startsWithDate(dates.stray.text) && startsWithDate(c.Levels[0]):
		c.Flaw = r.place(b, dates.stray) + " is a date with a time or a zone that cannot be read; write it as 2024-01-31 13:05:00+01:00"
	default:
		r.suspectUnits(b, c, marks)
		r.suspectLabels(b, c)
	}
	return c, nil
}

// tally is the outcome of reading every level of a column as one kind of value.
type tally struct {
	values                 []float64 // by level; NaN where it is missing or does not fit
	rows, levels           int       // that fit
	otherRows, otherLevels int       // that do not, and are not missing
	stray                  *level    // the first of those
}

func (b *builder) tally(parse func(string) (float64, bool)) tally {
	t := tally{values: make([]float64, len(b.levels))}
	for i, l := range b.levels {
		t.values[i] = math.NaN()
		if l.text == "" || b.missing.gapWords && isGapWord(l.text) {
			continue
		}
		if v, ok := parse(l.text); ok {
			t.values[i], t.rows, t.levels = v, t.rows+l.rows, t.levels+1
			continue
		}
		if t.otherRows, t.otherLevels = t.otherRows+l.rows, t.otherLevels+1; t.stray == nil {
			t.stray = &b.levels[i]
		}
	}
	return t
}

// whole reports whether every cell fits.
func (t tally) whole() bool { return t.rows > 0 && t.stray == nil }

// most reports whether so many cells fit that the rest are probably slips.
func (t tally) most() bool {
	return t.rows > 0 && t.stray != nil && (t.rows >= t.otherRows || t.levels > t.otherLevels)
}

func (b *builder) typedColumn(kind table.Kind, t tally) *table.Column {
	for i, l := range b.levels {
		if slices.Contains(b.missing.codes, t.values[i]) && kind == table.Number {
			t.values[i] = math.NaN()
		}
		if l.text != "" && math.IsNaN(t.values[i]) {
			b.countGaps(l.text, l.rows)
		}
	}
	return &table.Column{Name: b.name, Kind: kind, Values: b.spread(t.values)}
}

func (b *builder) textColumn() *table.Column {
	labels := make([]string, len(b.levels))
	for i, l := range b.levels {
		labels[i] = l.text
	}
	c := table.NewText(b.name, labels) // cleaning may have made two levels one
	c.Values = b.spread(c.Values)
	return c
}

func (r *reader) place(b *builder, l *level) string {
	return fmt.Sprintf("%s line %d, column %q: %s", r.name, l.line, b.name, quote(l.text))
}

func (r *reader) strayFlaw(b *builder, t tally, expected string) string {
	others := ""
	if t.otherRows > 1 {
		others = fmt.Sprintf(" (%d cells are not)", t.otherRows)
	}
	remedy := "correct it, or add it to ReadConfig.Missing"
	if t.otherRows == 1 && b.values[0] == 0 && t.stray == &b.levels[0] {
		remedy += " (if the line holds units or names, set ReadConfig.UnitRows or ReadConfig.Skip)"
	}
	return fmt.Sprintf("%s is not %s%s; %s", r.place(b, t.stray), expected, others, remedy)
}

// surveyDates reads a column as dates, in the order of day and month that fits
// best. If both fit and they differ, it returns a flaw.
func (r *reader) surveyDates(b *builder) (dates tally, flaw string) {
	var ordered, shortYear bool
	read := func(order DateOrder) tally {
		const patience = 1000 // spare a long column of words the search
		tried, found := 0, false
		return b.tally(func(text string) (float64, bool) {
			if tried++; tried > patience && !found {
				return 0, false
			}
			d := parseDate(text, order)
			found = found || d.ok
			ordered, shortYear = ordered || d.ok && d.ordered, shortYear || d.ok && d.shortYear
			return d.seconds, d.ok
		})
	}
	order := max(r.opt.Dates, DayFirst)
	dates = read(order)
	if r.opt.Dates == GuessDates && (ordered || !dates.whole()) {
		other := read(MonthFirst)
		for i := range b.levels {
			if dates.whole() && other.whole() && math.Abs(dates.values[i]-other.values[i]) > 0 {
				return dates, r.place(b, &b.levels[i]) + " could have the day or the month first; set ReadConfig.Dates to DayFirst or MonthFirst"
			}
		}
		if other.rows > dates.rows {
			dates, order = other, MonthFirst
		}
		if dates.whole() && ordered {
			r.noteOn(b.name, "the dates in %s have the "+map[DateOrder]string{DayFirst: "day", MonthFirst: "month"}[order]+" first")
		}
	}
	if dates.whole() && shortYear {
		r.doubtOn(b.name, "the years in %s have two digits and were placed between 1969 and 2068; write them in full if that is wrong")
	}
	return dates, ""
}

var (
	countryCode  = regexp.MustCompile(`^[A-Z]{2}$`)
	summaryWords = setOf("mean", "average", "median", "sd")
)

// suspectLabels warns of labels that were probably not meant as they were read.
func (r *reader) suspectLabels(b *builder, c *table.Column) {
	if b.gaps["NA"] > 0 && !slices.ContainsFunc(c.Levels, func(label string) bool { return !countryCode.MatchString(label) }) {
		r.doubtOn(b.name, `"NA" was read as missing in %s, whose other labels are two-letter codes; if it is one of them, name the column in ReadConfig.Text`)
	}
	if last := b.levels[len(b.levels)-1]; last.rows == 1 && b.values[len(b.values)-1] == float64(len(b.levels)-1) && summaryWords[strings.ToLower(last.text)] {
		r.doubt("the last row, line %d, is labelled %s and was kept; if it is not an observation, leave it out with ReadConfig.Rows", last.line, quote(last.text))
	}
	folded := make(map[string]bool, len(c.Levels))
	for _, label := range c.Levels {
		folded[strings.ToLower(label)] = true
	}
	if len(folded) < len(c.Levels) {
		r.doubtOn(b.name, "some labels in %s differ only in letter case and count as different; make them alike if they mean the same")
	}
}

// suspectCodes warns of -999 and its like in a column with no other negative value.
func (r *reader) suspectCodes(c *table.Column) {
	found := false
	for _, v := range c.Values {
		if v < 0 && v != -99 && v != -999 && v != -9999 {
			return
		}
		found = found || v < 0
	}
	if found {
		r.doubtOn(c.Name, "the only negative values in %s are -99, -999 or -9999; if they mean missing, add them to ReadConfig.Missing")
	}
}

func (r *reader) reportGaps(builders []*builder) {
	counts := map[string]int{}
	for _, b := range builders {
		for marker, n := range b.gaps {
			counts[marker] += n
		}
	}
	var parts []string
	for _, marker := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", quote(marker), counts[marker]))
	}
	if len(parts) > 0 {
		r.note("read as missing: %s", strings.Join(parts, ", "))
	}
}
