package stonet

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/stonotes/stonotes/internal/number"
)

// Bounds on the plain-text form, so that printing a large result stays readable.
const (
	textRows    = 20
	textColumns = 12
	cellRunes   = 40
)

// String lays s out as plain text, with at most 20 rows and 12 columns of its table.
func (s Summary) String() string {
	var b strings.Builder
	if s.Title != "" {
		b.WriteString(oneLine(s.Title) + "\n")
	}
	facts := make([][]string, len(s.Facts))
	for i, f := range s.Facts {
		facts[i] = []string{oneLine(f.Name) + ":", oneLine(f.Value)}
	}
	align(&b, facts)
	writeTable(&b, s.Table)
	for _, note := range s.Notes {
		b.WriteString("Note: " + oneLine(note) + "\n")
	}
	for _, warning := range s.Warnings {
		b.WriteString("Warning: " + oneLine(warning) + "\n")
	}
	return strings.Trim(b.String(), "\n")
}

func writeTable(b *strings.Builder, table []Column) {
	rows := 0
	for _, c := range table {
		rows = max(rows, len(c.Numbers), len(c.Text))
	}
	if rows == 0 {
		return
	}
	lines := make([][]string, 1+min(rows, textRows))
	for _, c := range table[:min(len(table), textColumns)] {
		lines[0] = append(lines[0], shorten(c.Name))
		for i := range lines[1:] {
			lines[i+1] = append(lines[i+1], c.cell(i))
		}
	}
	b.WriteString("\n")
	align(b, lines)
	if rows > textRows {
		fmt.Fprintf(b, "… and %s\n", number.Count(rows-textRows, "more row"))
	}
	if len(table) > textColumns {
		fmt.Fprintf(b, "… and %s\n", number.Count(len(table)-textColumns, "more column"))
	}
	b.WriteString("\n")
}

func (c Column) cell(i int) string {
	switch {
	case i < len(c.Text):
		return shorten(c.Text[i])
	case c.Text == nil && i < len(c.Numbers):
		return number.Format(c.Numbers[i])
	}
	return ""
}

func align(b *strings.Builder, lines [][]string) {
	w := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	for _, cells := range lines {
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t")) // a strings.Builder cannot fail
	}
	_ = w.Flush()
}

// oneLine keeps the user's text from breaking the layout or driving a terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > cellRunes {
		text = string(runes[:cellRunes-1]) + "…"
	}
	return oneLine(text)
}
