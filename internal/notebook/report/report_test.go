package report

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/internal/notebook"
)

func write(t *testing.T, dir string, cells ...*notebook.Cell) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, &notebook.Notebook{Cells: cells}, filepath.Join(dir, "lesson.ipynb")); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func wantAll(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %s:\n%s", part, page[strings.Index(page, "<main>"):])
		}
	}
}

func TestFormulasAreFoundWhereJupyterFindsThem(t *testing.T) {
	math := regexp.MustCompile(`(?s)<math display="(\w+)" alttext="([^"]*)">.*?</math>`)
	for source, want := range map[string]string{
		"$a_1 * b_1 * c$ and *this*":   "<p>inline(a_1 * b_1 * c) and <em>this</em></p>",
		"So\n$$\na\n- b\n=\nc\n$$":     "<p>So\nblock(\na\n- b\n=\nc\n)</p>",
		"$a +\nb$":                     "<p>inline(a +\nb)</p>",
		"$a\n\nb$":                     "<p>$a</p>\n<p>b$</p>",
		"`$x$` and `$ls` or $y$":       "<p><code>$x$</code> and <code>$ls</code> or inline(y)</p>",
		"```\n$x$\n```":                `<pre class="source"><code>$x$</code></pre>`,
		`\$x\$, $5 or $6, $z$`:         "<p>$x$, $5 or $6, inline(z)</p>",
		"| w |\n|---|\n| $|w|$ |":      "<td>inline(|w|)</td>",
		`\begin{align}a&=b\end{align}`: `block(\begin{align}a&amp;=b\end{align})`,
		`![$"x"$](u)`:                  `alt="$&#34;x&#34;$"`,
		`$\unheard <b>$`:               `<code class="tex" title="unknown command \unheard">$\unheard &lt;b&gt;$</code>`,
		"```go\nfunc\n```":             `<span class="keyword">func</span>`,
	} {
		got := math.ReplaceAllString(string(newProse("").render(source, nil)), "$1($2)")
		if !strings.Contains(got, want) {
			t.Errorf("%q gave\n%s, want\n%s", source, got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = `"><script>alert(1)</script>`
	page := write(t, "",
		&notebook.Cell{Type: notebook.Markdown, Source: "# `" + hostile + "`"},
		&notebook.Cell{Type: notebook.Raw, Source: hostile},
		&notebook.Cell{Type: notebook.Code, Source: hostile, Outputs: []*notebook.Output{
			{Type: notebook.Stream, Name: hostile, Text: hostile},
			{Type: notebook.Error, Trace: []string{"\x1b[31m" + hostile}},
			{Type: notebook.Result, Data: notebook.Bundle{"text/plain": hostile, "image/png": hostile}},
			{Type: notebook.Display, Data: notebook.Bundle{"text/plain": hostile, "image/svg+xml": hostile}},
		}},
	)
	if strings.Contains(page, "<script") || strings.Contains(page, "\x1b") {
		t.Errorf("markup or an escape sequence got through:\n%s", page)
	}
	wantAll(t, page, "<title>&#34;&gt;&lt;script&gt;alert(1)&lt;/script&gt;</title>", "default-src 'none'")
}

func TestPicturesAreInThePage(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "my net.png"), []byte("file"), 0o644); err != nil {
		t.Fatal(err)
	}
	page := write(t, dir,
		&notebook.Cell{
			Type:        notebook.Markdown,
			Source:      "![](my%20net.png) ![](attachment:a.png) ![](gone.png)",
			Attachments: map[string]notebook.Bundle{"a.png": {"image/png": "cGFzdGVk"}},
		},
		&notebook.Cell{Type: notebook.Code, Source: "chart", Outputs: []*notebook.Output{{
			Type:     notebook.Result,
			Data:     notebook.Bundle{"text/plain": "A path", "image/png": "Y2hhcnQ=\n"},
			Metadata: map[string]any{"image/png": map[string]any{"width": 640.0}},
		}}},
	)
	wantAll(t, page,
		"<title>lesson</title>", `src="data:image/png;base64,ZmlsZQ=="`, `src="data:image/png;base64,cGFzdGVk"`, `src="gone.png"`,
		`<img src="data:image/png;base64,Y2hhcnQ=" alt="A path" width="640">`)
}
