package tablefile

import (
	"regexp"
	"slices"
	"strings"
)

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
		case i == 1 && (len(values) == 0 && areUnits(words) && !p.hasLabels(h[i]) || onlyDashes(h[1:])):
			r.note("skipped the units on line %d, %s", h[i].line, h[i].text())
		case len(values) == 0 && len(h[i].cells) == len(h[0].cells) && areDescriptions(words):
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
	return dashes(h[0]) > 1 && dashes(h[0]) == h[0].filled() && !slices.ContainsFunc(h[1:], func(r row) bool { return dashes(r) > 0 })
}

// hasLabels reports whether r has what could be data in a column of text.
func (p profile) hasLabels(r row) bool {
	for j, cell := range r.cells[:min(len(r.cells), p.width)] {
		if p.kinds[j] == textCell && kindOf(cell) == textCell && !unit.MatchString(cell) {
			return true
		}
	}
	return false
}

// areDescriptions tells a line of different words from a row of data that says
// "n.d." throughout, or "<0.1".
func areDescriptions(words []string) bool {
	isValue := func(text string) bool { return strings.ContainsAny(text, "0123456789") && !longWord.MatchString(text) }
	return distinct(words) > 1 && (areUnits(words) || !slices.ContainsFunc(words, isValue))
}

var longWord = regexp.MustCompile(`\pL{4}.*[ "]|[ "].*\pL{4}`)
