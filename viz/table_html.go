package viz

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strings"
	"unicode"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
)

// htmlBounds say how much of a summary is shown.
type htmlBounds struct {
	rows        int // a longer table shows only its first and last rows
	columns     int
	lines       int // of facts, of notes and of warnings
	cell, prose int // characters
}

const firstRows, lastRows = 10, 5

var (
	notebookBounds = htmlBounds{rows: 30, columns: 20, lines: 40, cell: 80, prose: 1000}
	noBounds       = htmlBounds{math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt}
)

// HTML returns the result as a notebook shows it. A table of more than 30 rows
// is cut to its first ten and last five, and at most 20 columns are shown. The
// markup sets no text colour, so it suits light and dark pages, and it keeps its
// meaning where styles are stripped.
func (t *TableView) HTML() string { return t.html(notebookBounds) }

// page returns the whole result as a document.
func (t *TableView) page() string {
	return `<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>` + html.EscapeString(cmp.Or(t.summary.Title, "Table")) + `</title>
<style>
body { font: 14px/1.4 system-ui, sans-serif; margin: 2em }
table { border-collapse: collapse }
th, td { padding: 0.25em 0.7em }
thead { border-bottom: 1px solid }
</style></head><body>
` + t.html(noBounds) + "\n</body></html>\n"
}

func (t *TableView) html(bounds htmlBounds) string {
	s := t.Summary()
	w := &htmlWriter{htmlBounds: bounds}
	w.WriteString("<div>\n")
	if s.Title != "" {
		fmt.Fprintf(w, "<p style=\"margin:0.4em 0\"><strong>%s</strong></p>\n", escapeHTML(s.Title, w.prose))
	}
	w.facts(s.Facts)
	w.remarks(s.Warnings, "warning", `<p style="margin:0.5em 0;padding-left:0.6em;border-left:3px solid #e69f00"><strong>Warning:</strong> `)
	w.table(s.Table, t.rows)
	w.remarks(s.Notes, "note", `<p style="margin:0.3em 0"><em>Note:</em> `)
	w.WriteString("</div>")
	return w.String()
}

type htmlWriter struct {
	strings.Builder
	htmlBounds
}

const (
	openTable = `<table style="margin:0.3em 0 0.6em 0">` + "\n"
	// Code hosts keep the attribute; JupyterLab's own rules yield only to the style.
	alignLeft  = `align="left" style="text-align:left"`
	alignRight = `align="right"`
)

func (w *htmlWriter) facts(facts []stonet.Fact) {
	if len(facts) == 0 {
		return
	}
	w.WriteString(openTable + "<tbody>\n")
	for _, f := range facts[:min(len(facts), w.lines)] {
		fmt.Fprintf(w, "<tr><th %s>%s</th><td %[1]s>%[3]s</td></tr>\n", alignLeft, escapeHTML(f.Name, w.cell), escapeHTML(f.Value, w.prose))
	}
	w.WriteString("</tbody>\n</table>\n")
	w.more(len(facts), "fact")
}

func (w *htmlWriter) remarks(remarks []string, noun, open string) {
	for _, remark := range remarks[:min(len(remarks), w.lines)] {
		w.WriteString(open + escapeHTML(remark, w.prose) + "</p>\n")
	}
	w.more(len(remarks), noun)
}

func (w *htmlWriter) more(total int, noun string) {
	if total > w.lines {
		w.aside("… and " + number.Count(total-w.lines, "more "+noun))
	}
}

func (w *htmlWriter) aside(text string) {
	w.WriteString(`<p style="margin:0.3em 0"><small>` + text + "</small></p>\n")
}

func (w *htmlWriter) table(all []stonet.Column, rows int) {
	if len(all) == 0 {
		return
	}
	columns := all[:min(len(all), w.columns)]
	row := func(tag string, cell func(stonet.Column) string) {
		w.WriteString("<tr>")
		for _, c := range columns {
			align := alignRight
			if c.Text != nil {
				align = alignLeft
			}
			fmt.Fprintf(w, "<%s %s>%s</%[1]s>", tag, align, cell(c))
		}
		if len(columns) < len(all) {
			fmt.Fprintf(w, "<%s>…</%[1]s>", tag)
		}
		w.WriteString("</tr>\n")
	}
	w.WriteString(`<div style="overflow-x:auto">` + openTable + "<thead>\n")
	row("th", func(c stonet.Column) string { return escapeHTML(c.Name, w.cell) })
	w.WriteString("</thead>\n<tbody>\n")
	for i := 0; i < rows; i++ {
		if rows > w.rows && i == firstRows {
			row("td", func(stonet.Column) string { return "⋮" })
			i = rows - lastRows
		}
		row("td", func(c stonet.Column) string { return w.value(c, i) })
	}
	w.WriteString("</tbody>\n</table></div>\n")
	if rows > w.rows || len(columns) < len(all) || rows == 0 {
		w.aside(number.Count(rows, "row") + " × " + number.Count(len(all), "column"))
	}
}

func (w *htmlWriter) value(c stonet.Column, i int) string {
	switch {
	case missing(c, i):
		return "<em>NA</em>"
	case c.Text != nil:
		return escapeHTML(c.Text[i], w.cell)
	}
	s := number.Format(c.Numbers[i])
	if strings.Contains(s, "e-") { // a browser would break the line after this minus
		return `<span style="white-space:nowrap">` + s + "</span>"
	}
	return s
}

// mathBreaker keeps MathJax, which notebooks run over all HTML output, from
// taking "$5 to $9" for a formula: it does not look across elements.
var mathBreaker = strings.NewReplacer("$", "<span>$</span>", `\`, `<span>\</span>`)

// escapeHTML returns at most the given number of characters of s as HTML.
func escapeHTML(s string, most int) string {
	var b strings.Builder
	count := 0
	for _, r := range s {
		if count++; count > most {
			b.WriteString("…")
			break
		}
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			r = ' '
		}
		b.WriteRune(r)
	}
	return mathBreaker.Replace(html.EscapeString(b.String()))
}
