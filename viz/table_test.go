package viz_test

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

// everywhere puts text in every place that a summary has for it.
func everywhere(text string) stonet.Summary {
	return stonet.Summary{
		Title: text, Facts: []stonet.Fact{{Name: text, Value: text}}, Notes: []string{text}, Warnings: []string{text},
		Table: []stonet.Column{{Name: text, Text: []string{text}}},
	}
}

func grid(rows, columns int) stonet.Summary {
	values := make([]float64, rows)
	for i := range values {
		values[i] = float64(i + 1)
	}
	var s stonet.Summary
	for j := range columns {
		s.Table = append(s.Table, stonet.Column{Name: fmt.Sprint("c", j+1), Numbers: values})
	}
	return s
}

// parseHTML insists on well-formed markup, and returns its text and its elements.
func parseHTML(t *testing.T, markup string) (text string, elements map[string]int) {
	t.Helper()
	elements = map[string]int{}
	decoder := xml.NewDecoder(strings.NewReader(markup))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text, elements
		}
		if err != nil {
			t.Fatalf("%v in %s", err, markup)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements[token.Name.Local]++
		case xml.CharData:
			text += string(token)
		}
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	const hostile = `<script>alert("x")</script> & $5 to $9 \(y\)`
	markup := viz.Table(everywhere(hostile)).HTML()
	text, elements := parseHTML(t, markup)
	if n := strings.Count(text, hostile); n != 7 {
		t.Errorf("the text survives in %d of 7 places: %s", n, markup)
	}
	for name := range elements {
		if !slices.Contains(strings.Fields("div p strong em small span table thead tbody tr th td"), name) {
			t.Errorf("a sanitizer may drop <%s>", name)
		}
	}
	if strings.Contains(markup, "$5") || strings.Contains(markup, `\(`) {
		t.Errorf("MathJax would typeset part of %s", markup)
	}
	if page := string(saved(t, viz.Table(everywhere(hostile)), "t.html")); strings.Contains(page, "<script") {
		t.Errorf("the page has a script: %s", page)
	}
}

func TestHTMLIsBounded(t *testing.T) {
	text, elements := parseHTML(t, viz.Table(grid(10_000, 2000)).HTML())
	if elements["tr"] != 17 || elements["th"] != 21 || !strings.Contains(text, "10000 rows × 2000 columns") || !strings.Contains(text, "9996") {
		t.Errorf("%v in %s", elements, text)
	}
	if text, elements := parseHTML(t, viz.Table(grid(30, 20)).HTML()); elements["td"] != 600 || strings.Contains(text, "×") {
		t.Errorf("a table at the bounds should be whole: %v", elements)
	}
	wordy := everywhere(strings.Repeat("é", 100_000))
	wordy.Notes = slices.Repeat([]string{"note"}, 5000)
	if markup := viz.Table(wordy).HTML(); len(markup) > 20_000 || !strings.Contains(markup, "4960 more notes") {
		t.Errorf("%d bytes of markup", len(markup))
	}
	if page := string(saved(t, viz.Table(grid(100, 30)), "t.html")); strings.Count(page, "<td") != 3000 {
		t.Error("a saved page should hold every cell")
	}
}

func TestCSVReadsBack(t *testing.T) {
	for _, c := range []struct {
		summary stonet.Summary
		want    [][]string
	}{
		{stonet.Summary{Table: []stonet.Column{
			{Name: "=name", Text: []string{"@SUM(A1)", "a, \"b\"\nc", "", "-3"}},
			{Name: "p", Numbers: []float64{3e-9, -0.12345678912345678, nan, inf}},
		}}, [][]string{{"'=name", "p"}, {"'@SUM(A1)", "3e-09"}, {"a, \"b\"\nc", "-0.12345678912345678"}, {"", ""}, {"-3", "Inf"}}},
		{stonet.Summary{Table: []stonet.Column{{Name: "y", Numbers: []float64{1, nan, 3}}}}, [][]string{{"y"}, {"1"}, {""}, {"3"}}},
		{stonet.Summary{Facts: []stonet.Fact{{Name: "Rows", Value: "=1+1"}}}, [][]string{{"name", "value"}, {"Rows", "'=1+1"}}},
	} {
		got, err := csv.NewReader(strings.NewReader(string(saved(t, viz.Table(c.summary), "t.CSV")))).ReadAll()
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestLaTeXKeepsTextAsText(t *testing.T) {
	source := string(saved(t, viz.Table(everywhere("\\input{x}\n\n50% a_b")), "t.tex"))
	if n := strings.Count(source, `\textbackslash{}input\{x\}  50\% a\_b`); n != 7 {
		t.Errorf("the text is escaped in %d of 7 places:\n%s", n, source)
	}
	long, err := viz.Table(grid(100, 2)).LaTeX()
	if err != nil || !strings.Contains(long, `\begin{longtable}{rr}`) || !strings.Contains(long, "$100$ & $100$") {
		t.Errorf("a long table should be whole and break across pages: %v\n%s", err, long)
	}
}

func TestTableOfABadResult(t *testing.T) {
	ragged := grid(3, 2)
	ragged.Table[1].Numbers = []float64{1}
	for _, c := range []struct {
		table *viz.TableView
		want  string
	}{
		{viz.Table(nil), "is nil"},
		{viz.Table((*stonet.Path)(nil)), "is nil"},
		{viz.Table(viz.Table(nil)), "is nil"},
		{viz.Table(ragged), "has length 1"},
	} {
		_, csvErr := c.table.CSV()
		_, texErr := c.table.LaTeX()
		saveErr := c.table.Save(filepath.Join(t.TempDir(), "t.txt"))
		for _, got := range []string{fmt.Sprint(csvErr), fmt.Sprint(texErr), fmt.Sprint(saveErr), c.table.HTML(), c.table.String()} {
			if !strings.Contains(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		}
	}
	if err := viz.Table(grid(1, 1)).Save(filepath.Join(t.TempDir(), "t.docx")); err == nil || !strings.Contains(err.Error(), ".csv, .tex") {
		t.Errorf("unknown extension: %v", err)
	}
}
