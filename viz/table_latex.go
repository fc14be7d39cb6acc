package viz

import (
	"fmt"
	"strings"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/latex"
)

// pageRows is about as many rows as fit on a page.
const pageRows = 45

// LaTeX returns the whole result for \input, with the title as a comment and
// numbers to four significant digits. It needs the booktabs package, and
// longtable for a table of more than 45 rows. All text is escaped.
func (t *TableView) LaTeX() (string, error) {
	if t.err != nil {
		return "", t.err
	}
	s := t.summary
	var blocks []string
	if len(s.Facts) > 0 {
		blocks = append(blocks, latexFacts(s.Facts))
	}
	if len(s.Table) > 0 {
		blocks = append(blocks, latexTable(s.Table, t.rows))
	}
	for _, warning := range s.Warnings {
		blocks = append(blocks, `{\footnotesize\textbf{Warning:} `+latex.Text(warning)+"\\par}\n")
	}
	for _, note := range s.Notes {
		blocks = append(blocks, `{\footnotesize\emph{Note:} `+latex.Text(note)+"\\par}\n")
	}
	body := strings.Join(blocks, "\\par\\smallskip\n")
	if s.Title != "" {
		body = "% " + latex.Text(s.Title) + "\n" + body
	}
	return body, nil
}

func latexFacts(facts []stonet.Fact) string {
	const longest = 60 // characters in a value that needs no wrapping
	var rows strings.Builder
	layout := "ll"
	for _, f := range facts {
		rows.WriteString(latex.Text(f.Name) + " & " + latex.Text(f.Value) + " \\\\\n")
		if len(f.Value) > longest {
			layout = `lp{0.6\linewidth}`
		}
	}
	return fmt.Sprintf("\\begin{tabular}{%s}\n%s\\end{tabular}\n", layout, rows.String())
}

func latexTable(columns []stonet.Column, rows int) string {
	var b strings.Builder
	row := func(cell func(stonet.Column) string) {
		cells := make([]string, len(columns))
		for j, c := range columns {
			cells[j] = cell(c)
		}
		b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	environment, endHead := "tabular", ""
	if rows > pageRows {
		environment, endHead = "longtable", "\\endhead\n"
	}
	b.WriteString(`\begin{` + environment + "}{")
	for _, c := range columns {
		if c.Text != nil {
			b.WriteByte('l')
		} else {
			b.WriteByte('r')
		}
	}
	b.WriteString("}\n\\toprule\n")
	row(func(c stonet.Column) string { return latex.Text(c.Name) })
	b.WriteString("\\midrule\n" + endHead)
	for i := range rows {
		row(func(c stonet.Column) string { return latexCell(c, i) })
	}
	b.WriteString("\\bottomrule\n\\end{" + environment + "}\n")
	return b.String()
}

func latexCell(c stonet.Column, i int) string {
	switch {
	case missing(c, i):
		return "--"
	case c.Text != nil:
		return latex.Text(c.Text[i])
	}
	return latex.Number(c.Numbers[i])
}
