package lettering

import (
	"fmt"
	"sort"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// mostRunes is more than fits on a line of any chart. It bounds the measuring.
const mostRunes = 400

// Shorten puts s on one line no wider than width. It cuts from the middle,
// because long names tend to differ at their ends.
func Shorten(style text.Style, s string, width vg.Length) string {
	runes := []rune(strings.Join(strings.Fields(s), " "))
	keep := func(n int) string {
		if n == len(runes) {
			return string(runes)
		}
		return string(runes[:n-n/2]) + "…" + string(runes[len(runes)-n/2:])
	}
	most := min(len(runes), mostRunes)
	if style.Width(keep(most)) <= width {
		return keep(most)
	}
	return keep(sort.Search(most, func(n int) bool { return style.Width(keep(n+1)) > width }))
}

// ShortenAll shortens each name, and numbers those that the cut makes alike.
func ShortenAll(style text.Style, names []string, width vg.Length) []string {
	short := make([]string, len(names))
	count := map[string]int{}
	for i, name := range names {
		short[i] = Shorten(style, name, width)
		count[short[i]]++
	}
	seen := map[string]int{}
	for i, s := range short {
		if count[s] > 1 && s != names[i] {
			seen[s]++
			suffix := fmt.Sprintf(" (%d)", seen[s])
			short[i] = Shorten(style, names[i], width-style.Width(suffix)) + suffix
		}
	}
	return short
}

// Wrap breaks s at spaces and line breaks into at most the given number of
// lines no wider than width. What does not fit is cut from the last line.
func Wrap(style text.Style, s string, width vg.Length, most int) string {
	var lines []string
	s = strings.TrimSpace(s)
	for s != "" && len(lines) < most-1 {
		end := lineEnd(style, s, width)
		lines = append(lines, Shorten(style, s[:end], width))
		s = strings.TrimSpace(s[end:])
	}
	if s != "" {
		lines = append(lines, Shorten(style, s, width))
	}
	return strings.Join(lines, "\n")
}

// lineEnd returns the length of the first line of s. A word that is wider than
// a line, as text without spaces may be, is broken.
func lineEnd(style text.Style, s string, width vg.Length) int {
	first, _, _ := strings.Cut(s, "\n")
	var ends []int
	for i := range first + " " {
		if i > 0 && len(ends) < mostRunes {
			ends = append(ends, i)
		}
	}
	fitting := sort.Search(len(ends), func(i int) bool { return style.Width(s[:ends[i]]) > width })
	end := ends[max(fitting-1, 0)]
	if end < len(first) {
		if space := strings.LastIndexByte(first[:end+1], ' '); space > 0 {
			return space
		}
	}
	return end
}
