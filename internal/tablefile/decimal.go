package tablefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/table"
)

// decimalMarks is what the whole file says about its decimal mark.
type decimalMarks struct {
	delimiter    byte
	point, comma bool // some column proves the mark
}

func (m *decimalMarks) see(mark byte) {
	m.point, m.comma = m.point || mark == '.', m.comma || mark == ','
}

// decide returns the decimal mark for a column in which every mark is followed
// by three digits, as in 1.234, or 0 if the file does not tell.
func (m decimalMarks) decide(mark byte) byte {
	switch {
	case mark == '.' && (m.point || !m.comma && m.delimiter != ';'):
		return '.'
	case mark == '.' && m.comma && m.delimiter != ',':
		return ','
	case mark == ',' && (m.comma || !m.point && m.delimiter == ';'):
		return ','
	case mark == ',' && m.point:
		return '.'
	}
	return 0
}

// survey is a column's levels read as numbers, with either decimal mark.
type survey struct {
	builder              *builder
	tally                       // by whichever mark fits
	point, comma, either *level // the first that needs a point, needs a comma, or differs by the choice
}

func (r *reader) surveyNumbers(b *builder) *survey {
	s := &survey{builder: b}
	s.tally = b.tally(func(text string) (float64, bool) {
		point, comma := parseSpelled(leadingMinus(text), '.'), parseSpelled(leadingMinus(text), ',')
		point.ok, comma.ok = point.ok && r.opt.Decimal != ',', comma.ok && r.opt.Decimal != '.'
		switch {
		case point.ok && !comma.ok && s.point == nil:
			s.point = b.find(text)
		case comma.ok && !point.ok && s.comma == nil:
			s.comma = b.find(text)
		case point.ok && comma.ok && point.value != comma.value && s.either == nil:
			s.either = b.find(text)
		}
		return 0, point.ok || comma.ok
	})
	return s
}

func (b *builder) find(text string) *level {
	return &b.levels[slices.IndexFunc(b.levels, func(l level) bool { return l.text == text })]
}

// provenMark returns the decimal mark that a column of numbers needs, or 0.
func (s *survey) provenMark() byte {
	switch {
	case !s.whole() || s.builder.verbatim || (s.point == nil) == (s.comma == nil):
		return 0
	case s.point != nil:
		return '.'
	}
	return ','
}

// numberColumn converts a column whose every cell is a number by some mark.
func (r *reader) numberColumn(s *survey, marks decimalMarks) (*table.Column, error) {
	b := s.builder
	if s.point != nil && s.comma != nil {
		c := b.textColumn()
		c.Flaw = fmt.Sprintf("%s has a decimal comma, but %s on line %d has a decimal point; make them alike", r.place(b, s.comma), quote(s.point.text), s.point.line)
		return c, nil
	}
	decimal := cmp.Or(byte(r.opt.Decimal), s.provenMark())
	if decimal == 0 && s.either != nil {
		mark := byte('.')
		if strings.ContainsAny(s.either.text, ",，") {
			mark = ','
		}
		if decimal = marks.decide(mark); decimal == 0 {
			return nil, fmt.Errorf("%s could have a decimal mark or a thousands mark; set ReadConfig.Decimal to '.' or ','", r.place(b, s.either))
		}
		if decimal == ',' && mark == ',' && !marks.comma {
			r.doubtOn(b.name, "numbers such as 1,234 in %s were read with a decimal comma; if it marks thousands, set ReadConfig.Decimal to '.'")
		}
		if decimal == '.' && mark == '.' && !marks.point && marks.delimiter != ',' {
			r.doubtOn(b.name, "numbers such as 1.234 in %s were read with a decimal point; if it marks thousands, set ReadConfig.Decimal to ','")
		}
	}

	var codes, fractions, grouped, provenGroups, accountants bool
	numbers := b.tally(func(text string) (float64, bool) {
		signed := leadingMinus(text)
		accountants = accountants || signed != text
		n := parseSpelled(signed, cmp.Or(decimal, '.'))
		codes, fractions, grouped = codes || n.code, fractions || n.mark != 0, grouped || n.grouped
		provenGroups = provenGroups || n.grouped && (n.mark != 0 || math.Abs(n.value) >= 1e6)
		return n.value, n.ok
	})
	if codes && !fractions {
		r.noteOn(b.name, "kept %s as text, since as numbers they would lose leading zeros or digits; Columns.Numeric overrules that")
		c := b.textColumn()
		c.Numbers = b.spread(numbers.values)
		return c, nil
	}
	switch {
	case grouped && s.either != nil && !provenGroups && r.opt.Decimal == 0:
		r.doubtOn(b.name, "a mark before three digits in %s was read as a thousands mark; if it is the decimal mark, set ReadConfig.Decimal")
	case grouped:
		r.noteOn(b.name, "the numbers in %s have thousands marks")
	}
	if accountants {
		r.doubtOn(b.name, "numbers in brackets or before a minus sign in %s were read as negative; if they are labels, name the column in ReadConfig.Text")
	}
	if fractions {
		r.remarkOnMark(b.name, decimal, marks)
	}
	c := b.typedColumn(table.Number, numbers)
	if i := slices.IndexFunc(numbers.values, func(v float64) bool { return math.IsInf(v, 0) }); i >= 0 {
		c.Flaw = r.place(b, &b.levels[i]) + " is infinite (Inf), which no model takes; correct it, or add it to ReadConfig.Missing"
	}
	return c, nil
}

func (r *reader) remarkOnMark(column string, decimal byte, marks decimalMarks) {
	switch {
	case decimal != ',' || r.opt.Decimal != 0:
	case marks.point:
		r.doubtOn(column, "the commas in %s were read as decimal marks although other columns have decimal points; if they are lists, name the columns in ReadConfig.Text")
	default:
		r.noteOn(column, "the numbers in %s have decimal commas")
	}
}
