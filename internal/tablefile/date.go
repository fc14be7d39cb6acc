package tablefile

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/stonotes/stonotes/internal/table"
)

var (
	// dateShape cuts a cell into a day and a time of day. It spares most text the
	// many calls of time.Parse.
	dateShape = regexp.MustCompile(`^(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?\.?[- ]?[A-Za-z]{3,9}\.?[- ]?\d{2,4}|[A-Za-z]{3,9}\.? \d\d?,? \d{4})(?:(?:T|:|,? +)(\d\d?:\d\d.*))?$`)

	// yearInText spares most identifiers the attempts to respell them.
	yearInText = regexp.MustCompile(`^\d{4}[ 年년.]|[ .]\d{4}\b|^\d\d?\.?[-/ ]\pL{3}`)

	plainDays = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "2. January 2006", "2-Jan-2006", "2-Jan-06", "2 Jan 06", "2Jan2006",
		"Jan 2, 2006", "Jan. 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
	}
	// Nobody puts the month first between points.
	orderedDays = map[DateOrder][]string{
		DayFirst:   {"2.1.2006", "02.01.06", "2/1/2006", "2-1-2006", "2/1/06", "02-01-06"},
		MonthFirst: {"1/2/2006", "1-2-2006", "1/2/06", "01-02-06"},
	}
	clocks = []string{
		"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04PM", "3:04:05PM", "15:04:05 UTC", "15:04:05 GMT",
		"15:04:05Z07:00", "15:04:05Z0700", "15:04:05 Z07:00", "15:04:05 Z0700", "15:04:05Z07", "15:04Z07:00",
	}
)

// date is a cell read as a moment in time.
type date struct {
	seconds   float64
	ordered   bool // the reading depends on the DateOrder
	shortYear bool // the century is a guess
	ok        bool
}

// parseDate reads a date with or without a time. With no zone it is in UTC, so
// that the result does not depend on where the program runs.
func parseDate(text string, order DateOrder) date {
	const longestDate = 64
	if len(text) > longestDate || !strings.ContainsAny(text, "0123456789") {
		return date{}
	}
	parts := dateShape.FindStringSubmatch(text)
	if parts == nil && yearInText.MatchString(text) || parts != nil && strings.ContainsFunc(parts[1], unicode.IsLetter) {
		parts = dateShape.FindStringSubmatch(respellDate(text))
	}
	if parts == nil {
		return date{}
	}
	day, layout := parseAny(parts[1], plainDays)
	ordered := layout == ""
	if ordered {
		day, layout = parseAny(parts[1], orderedDays[order])
	}
	d := date{ordered: ordered, shortYear: !strings.Contains(layout, "2006"), ok: layout != ""}
	if parts[2] != "" {
		clock, layout := parseAny(strings.ToUpper(parts[2]), clocks)
		day, d.ok = day.Add(clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))), d.ok && layout != ""
	}
	d.seconds = table.Seconds(day)
	return d
}

// parseAny returns the reading by the first layout that fits, and that layout.
func parseAny(text string, layouts []string) (time.Time, string) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, layout
		}
	}
	return time.Time{}, ""
}

// startsWithDate reports whether text is a day and then something like a time.
func startsWithDate(text string) bool {
	parts := dateShape.FindStringSubmatch(text)
	return parts != nil && isDate(parts[1])
}

func isDate(text string) bool {
	return parseDate(text, DayFirst).ok || parseDate(text, MonthFirst).ok
}
