package manual

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/doc"
	"go/parser"
	"go/printer"
	"go/token"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Limits, in lines, on what is worth showing whole.
const (
	maxExample = 25
	maxValue   = 4
)

// Extract reads the documentation of the package whose source is in dir.
func Extract(source fs.FS, dir, importPath string) (Package, error) {
	x := extractor{fset: token.NewFileSet(), path: importPath, imports: map[string]string{}, entries: Package{}}
	files, err := x.parse(source, dir)
	if err != nil {
		return nil, err
	}
	var mode doc.Mode
	if importPath == Builtin {
		mode = doc.AllDecls
	}
	p, err := doc.NewFromFiles(x.fset, files, importPath, mode)
	if err != nil {
		return nil, err
	}
	x.entries[""] = Entry{Doc: p.Doc}
	x.addValues(slices.Concat(p.Consts, p.Vars))
	x.addFuncs("", p.Funcs)
	for _, t := range p.Types {
		x.addType(t)
	}
	return x.entries, nil
}

type extractor struct {
	fset    *token.FileSet
	path    string
	imports map[string]string // name to path
	entries Package
}

// parse reads the package and its examples as they are on Linux, so that the
// result is the same on every system.
func (x extractor) parse(source fs.FS, dir string) (files []*ast.File, err error) {
	target := build.Context{
		GOOS: "linux", GOARCH: "amd64", Compiler: "gc", ReleaseTags: build.Default.ReleaseTags,
		JoinPath: path.Join, OpenFile: func(name string) (io.ReadCloser, error) { return source.Open(name) },
	}
	names, err := fs.Glob(source, path.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		isTest := strings.HasSuffix(name, "_test.go")
		if ok, _ := target.MatchFile(path.Split(name)); !ok || isTest && !strings.Contains(name, "example") {
			continue
		}
		text, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(x.fset, name, text, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // it parsed
			x.imports[cmp.Or(spec.Name, ast.NewIdent(path.Base(imported))).Name] = imported
		}
	}
	return files, nil
}

func (x extractor) print(node any) string {
	var b strings.Builder
	config := printer.Config{Mode: printer.UseSpaces, Tabwidth: 4}
	_ = config.Fprint(&b, x.fset, node) // it fails only on a node that it does not know
	return b.String()
}

func (x extractor) addFuncs(prefix string, funcs []*doc.Func) (names []string) {
	for _, f := range funcs {
		x.entries[prefix+f.Name] = Entry{Decl: x.print(f.Decl), Doc: f.Doc, Example: x.example(f.Examples)}
		names = append(names, f.Name)
	}
	return names
}

// example returns the body of the first example that is short.
func (x extractor) example(examples []*doc.Example) string {
	for _, e := range examples {
		body, ok := strings.CutPrefix(x.print(&printer.CommentedNode{Node: e.Code, Comments: e.Comments}), "{\n")
		if ok && strings.Count(body, "\n") <= maxExample {
			return strings.TrimRight(strings.TrimSuffix(body, "}"), "\n")
		}
	}
	return ""
}

func (x extractor) addValues(groups []*doc.Value) (names []string) {
	for _, group := range groups {
		for _, spec := range group.Decl.Specs {
			spec := spec.(*ast.ValueSpec)
			bare := &ast.ValueSpec{Names: spec.Names, Type: spec.Type, Values: spec.Values}
			if text := x.print(bare); strings.Count(text, "\n") > maxValue || strings.Contains(text, "iota") {
				bare.Values = nil
			}
			e := Entry{Doc: strings.TrimSpace(comments(spec.Doc, spec.Comment) + "\n" + group.Doc)}
			if bare.Values != nil && group.Decl.Tok == token.CONST { // otherwise its type says more
				e.Decl = "const " + x.print(bare)
			}
			for _, id := range spec.Names {
				if id.Name != "_" {
					x.entries[id.Name], names = e, append(names, id.Name)
				}
			}
		}
	}
	return names
}

func comments(above, beside *ast.CommentGroup) string { return above.Text() + beside.Text() }

func (x extractor) addType(t *doc.Type) {
	e := Entry{
		Decl:    strings.ReplaceAll(x.print(t.Decl), "contains filtered or unexported", "has private"),
		Doc:     t.Doc,
		Example: x.example(t.Examples),
		Values:  x.addValues(slices.Concat(t.Consts, t.Vars)),
		Makers:  x.addFuncs("", t.Funcs),
	}
	x.addFuncs(t.Name+".", t.Methods)
	switch definition := t.Decl.Specs[0].(*ast.TypeSpec).Type.(type) {
	case *ast.StructType:
		e.Borrows = x.addMembers(t.Name, definition.Fields, "field ", " ")
	case *ast.InterfaceType:
		e.Borrows = x.addMembers(t.Name, definition.Methods, "func ("+t.Name+") ", "")
	default:
		e.Borrows = x.typeName(definition)
	}
	x.entries[t.Name] = e
}

// addMembers adds a struct's fields or an interface's methods, and returns the
// embedded types.
func (x extractor) addMembers(owner string, members *ast.FieldList, before, between string) (embedded []Name) {
	for _, m := range members.List {
		if len(m.Names) == 0 {
			embedded = append(embedded, x.typeName(m.Type)...)
		}
		typ := x.print(m.Type)
		if between == "" {
			typ = strings.TrimPrefix(typ, "func")
		}
		for _, id := range m.Names {
			x.entries[owner+"."+id.Name] = Entry{Decl: before + id.Name + between + typ, Doc: comments(m.Doc, m.Comment)}
		}
	}
	return embedded
}

// typeName returns the type that an expression names, if it names one.
func (x extractor) typeName(e ast.Expr) []Name {
	switch e := e.(type) {
	case *ast.StarExpr:
		return x.typeName(e.X)
	case *ast.Ident:
		return []Name{{x.path, e.Name}}
	case *ast.SelectorExpr:
		return []Name{{x.imports[x.print(e.X)], e.Sel.Name}}
	}
	return nil
}
