package report

import (
	"html"
	"html/template"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/stonotes/stonotes/internal/notebook"
)

// prose renders the Markdown of one notebook.
type prose struct {
	markdown goldmark.Markdown
	dir      string     // where pictures are looked for
	ids      parser.IDs // of the headings so far, which must differ across cells
	title    string     // the first top-level heading
}

func newProse(dir string) *prose {
	return &prose{
		dir: dir,
		ids: parser.NewContext().IDs(),
		markdown: goldmark.New(
			goldmark.WithExtensions(extension.GFM),
			goldmark.WithParserOptions(parser.WithAutoHeadingID()),
			goldmark.WithRendererOptions(
				goldmarkhtml.WithUnsafe(), // notebooks may hold HTML; the page's policy keeps scripts from running
				renderer.WithNodeRenderers(util.Prioritized(fenceRenderer{}, 0)),
			),
		),
	}
}

var (
	firstHeading = regexp.MustCompile(`(?s)<h1\b.*?</h1>`)
	anyTag       = regexp.MustCompile(`<[^>]*>`)
)

func (p *prose) render(source string, attachments map[string]notebook.Bundle) template.HTML {
	source, formulas := cutFormulas(source, p.codeRanges(source))
	content := []byte(source)
	context := parser.NewContext(parser.WithIDs(p.ids))
	document := p.markdown.Parser().Parse(text.NewReader(content), parser.WithContext(context))
	visit(document, func(n ast.Node) {
		if image, ok := n.(*ast.Image); ok {
			image.Destination = []byte(p.inline(string(image.Destination), attachments))
		}
	})
	var b strings.Builder
	_ = p.markdown.Renderer().Render(&b, content, document) // a Builder takes every write
	rendered := pasteFormulas(b.String(), formulas)
	if p.title == "" {
		p.title = html.UnescapeString(anyTag.ReplaceAllString(firstHeading.FindString(rendered), ""))
	}
	return template.HTML(rendered)
}

// codeRanges returns the parts of source that Markdown reads as code.
func (p *prose) codeRanges(source string) []text.Segment {
	var ranges []text.Segment
	visit(p.markdown.Parser().Parse(text.NewReader([]byte(source))), func(n ast.Node) {
		switch n := n.(type) {
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			ranges = append(ranges, n.Lines().Sliced(0, n.Lines().Len())...)
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				ranges = append(ranges, n.Segment)
			}
		}
	})
	return ranges
}

func visit(root ast.Node, f func(ast.Node)) {
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			f(n)
		}
		return ast.WalkContinue, nil
	})
}

// inline returns a data URL for an attached or local picture, and any other address as it is.
func (p *prose) inline(address string, attachments map[string]notebook.Bundle) string {
	name, err := url.PathUnescape(address)
	if err != nil {
		name = address
	}
	if name, ok := strings.CutPrefix(name, "attachment:"); ok {
		// Attachments hold every format in base64, unlike outputs.
		for kind := range attachments[name] {
			content, _ := attachments[name].Text(kind)
			return "data:" + kind + ";base64," + strings.ReplaceAll(content, "\n", "")
		}
	}
	kind := mime.TypeByExtension(filepath.Ext(name))
	if !strings.HasPrefix(kind, "image/") {
		return address
	}
	content, err := os.ReadFile(filepath.Join(p.dir, filepath.FromSlash(name)))
	if err != nil {
		return address
	}
	return dataURL(kind, content)
}

// fenceRenderer highlights fenced code.
type fenceRenderer struct{}

func (fenceRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if fence, ok := n.(*ast.FencedCodeBlock); ok && entering {
			_, _ = w.WriteString(string(highlight(string(fence.Lines().Value(source)), string(fence.Language(source)))))
		}
		return ast.WalkSkipChildren, nil
	})
}
