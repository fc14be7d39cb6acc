package help

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/doc"
	"go/doc/comment"
	"go/types"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/txtar"

	"github.com/stonotes/stonotes/internal/eval/bindings"
	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
	"github.com/stonotes/stonotes/internal/eval/help/manual"
)

const (
	width  = 80
	indent = "    "
)

//go:embed primer.txtar
var primerText []byte

// primer explains Go's keywords and the names that every cell has.
var primer = sync.OnceValue(func() map[string]string {
	pages := map[string]string{}
	for _, f := range txtar.Parse(primerText).Files {
		for word := range strings.FieldsSeq(f.Name) {
			pages[word] = strings.TrimSpace(strings.ReplaceAll(string(f.Data), "\r", ""))
		}
	}
	return pages
})

// describe returns the whole help for a symbol.
func (s site) describe(sym symbol) string {
	if sym.object == nil {
		return s.describePackage(sym)
	}
	e := s.entry(sym)
	if s.isPreloaded(sym) {
		return paragraphs(e.Decl, e.Doc)
	}
	text := paragraphs(e.Decl+s.value(sym), prose(e.Doc))
	switch obj := sym.object.(type) {
	case *types.TypeName:
		text = paragraphs(text, s.relatives(obj, e), s.methods(obj.Type()))
	case *types.Var:
		text = paragraphs(text, s.describeTypeOf(obj))
	}
	if e.Example != "" {
		text = paragraphs(text, "Example:\n"+e.Example)
	}
	if sym.unlisted {
		text = paragraphs(text, needsImport(pathOf(sym.object.Pkg())))
	}
	return text
}

func needsImport(path string) string { return fmt.Sprintf("To use it, first run: import %q", path) }

// prose lays out a doc comment.
func prose(text string) string {
	parser := comment.Parser{LookupSym: func(_, _ string) bool { return true }} // drops the brackets of links
	printer := comment.Printer{TextWidth: width, TextCodePrefix: indent}
	return string(printer.Text(parser.Parse(text)))
}

// isPreloaded reports whether sym is ctx, must or the like.
func (s site) isPreloaded(sym symbol) bool {
	b := s.scope.Lookup(sym.name)
	return b != nil && b.Object == sym.object && pathOf(sym.object.Pkg()) != "main" && primer()[sym.name] != ""
}

// entry returns the declaration and the comment of a symbol that is not a package.
func (s site) entry(sym symbol) (e manual.Entry) {
	obj := sym.object
	place, inCell := s.scope.Files.Locate(obj.Pos())
	switch {
	case s.isPreloaded(sym):
		e.Decl, e.Doc, _ = strings.Cut(primer()[sym.name], "\n\n")
	case inCell && pathOf(obj.Pkg()) == "main":
		e = manual.Entry{Decl: typeSource(obj, place), Doc: commentAt(place)}
	case sym.owner != nil:
		e = memberEntry(sym)
	default:
		e = manual.Load(cmp.Or(pathOf(obj.Pkg()), manual.Builtin))[sym.name]
	}
	if _, isType := obj.(*types.TypeName); isType && e.Decl == "type "+sym.name+" "+sym.name {
		e.Decl = "type " + sym.name // as Go documents its basic types
	}
	e.Decl = cmp.Or(e.Decl, declaration(obj))
	return e
}

// memberEntry looks for a method or field in its owner, and in what that embeds:
// the owner may be a cell's type.
func memberEntry(sym symbol) manual.Entry {
	_, route, _ := types.LookupFieldOrMethod(sym.owner, true, sym.object.Pkg(), sym.name)
	t := deref(sym.owner)
	for _, i := range route {
		if name := typeName(t); name != nil {
			if e, ok := manual.Member(manual.Name{Path: pathOf(name.Pkg()), Name: name.Name()}, sym.name); ok {
				return e
			}
		}
		st, ok := t.Underlying().(*types.Struct)
		if !ok || i >= st.NumFields() {
			break
		}
		t = deref(st.Field(i).Type())
	}
	return manual.Entry{}
}

// typeName returns the name of a type or of what it points to, or nil.
func typeName(t types.Type) *types.TypeName {
	if named, ok := deref(t).(interface{ Obj() *types.TypeName }); ok {
		return named.Obj()
	}
	return nil
}

// declaration writes what go/types knows of an object.
func declaration(obj types.Object) string {
	t := check.TypeString(obj.Type())
	switch obj := obj.(type) {
	case *types.Func:
		receiver := ""
		if r := obj.Signature().Recv(); r != nil {
			receiver = "(" + strings.TrimSpace(r.Name()+" "+check.TypeString(r.Type())) + ") "
		}
		return "func " + receiver + obj.Name() + strings.TrimPrefix(t, "func")
	case *types.Const:
		return fmt.Sprintf("const %s %s = %s", obj.Name(), t, obj.Val())
	case *types.TypeName:
		return "type " + obj.Name() + " " + check.TypeString(obj.Type().Underlying())
	case *types.Var:
		if obj.IsField() {
			return "field " + obj.Name() + " " + t
		}
		return "var " + obj.Name() + " " + t
	}
	return obj.Name()
}

// typeSource returns the text that declares a cell's top-level type, which has
// the comments of its fields, or "".
func typeSource(obj types.Object, place cell.Place) string {
	if _, ok := obj.(*types.TypeName); !ok {
		return ""
	}
	for _, p := range cell.Split(place.Source) {
		if p.Start <= place.Offset && place.Offset < p.End && strings.TrimSpace(p.Source.Code[p.Start:place.Offset]) == "type" {
			return strings.ReplaceAll(p.Text(), "\t", indent)
		}
	}
	return ""
}

// value tells what a session's variable holds, as far as that takes no method call.
func (s site) value(sym symbol) string {
	b := s.scope.Lookup(sym.name)
	if sym.kind() != "variable" || b == nil || b.Object != sym.object || !b.Slot.Pointer.IsValid() {
		return ""
	}
	switch v := b.Slot.Pointer.Elem(); {
	case v.CanInt():
		return fmt.Sprint(" = ", v.Int())
	case v.CanUint():
		return fmt.Sprint(" = ", v.Uint())
	case v.CanFloat():
		return fmt.Sprintf(" = %.6g", v.Float())
	case v.Kind() == reflect.Bool:
		return fmt.Sprint(" = ", v.Bool())
	case v.Kind() == reflect.String && v.Len() <= width:
		return fmt.Sprintf(" = %q", v.String())
	case v.Kind() == reflect.String, v.Kind() == reflect.Slice, v.Kind() == reflect.Map:
		return fmt.Sprint(" // length ", v.Len())
	case v.IsZero() && (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface):
		return " = nil"
	}
	return ""
}

// describeTypeOf says what can be done with a variable or field of a named type.
func (s site) describeTypeOf(v *types.Var) string {
	name := typeName(v.Type())
	if name == nil || name.Pkg() == nil {
		return ""
	}
	e := s.entry(symbol{name: name.Name(), object: name})
	if !strings.Contains(e.Decl, "struct") || len(s.memberLines(v.Type(), "field")) == 0 {
		e.Decl = ""
	}
	if !v.IsField() {
		e.Values, e.Makers = nil, nil // it has been made
	}
	return paragraphs(prose(e.Doc), e.Decl, s.relatives(name, e), s.methods(v.Type()))
}

// relatives lists the values of a type and the functions that make one.
func (s site) relatives(name *types.TypeName, e manual.Entry) string {
	if name.Pkg() == nil {
		return ""
	}
	pkg := manual.Load(pathOf(name.Pkg()))
	var values, makers []string
	for _, v := range e.Values {
		values = append(values, name.Pkg().Name()+"."+v)
	}
	for _, f := range e.Makers {
		makers = append(makers, name.Pkg().Name()+"."+brief(f, pkg[f]))
	}
	return paragraphs(section("Values", wrap(values, "  ")), section("Made by", makers))
}

func (s site) methods(t types.Type) string { return section("Methods", s.memberLines(t, "method")) }

func (s site) memberLines(t types.Type, kind string) (lines []string) {
	for _, m := range members(t) {
		if m.kind() == kind {
			lines = append(lines, brief(m.name, s.entry(m)))
		}
	}
	return lines
}

// brief returns a function's signature from its name on, in one line.
func brief(name string, e manual.Entry) string {
	line := strings.TrimPrefix(strings.Join(strings.Fields(e.Decl), " "), "func ")
	if _, rest, ok := strings.Cut(line, ") "+name); ok && strings.HasPrefix(line, "(") {
		return name + rest
	}
	return line
}

func (s site) describePackage(sym symbol) string {
	path := bindings.Resolve(sym.path)
	pkg := manual.Load(path)
	var functions, typeNames, values []string
	for _, member := range s.exports(sym) {
		switch member.kind() {
		case "function":
			functions = append(functions, member.name)
		case "type":
			typeNames = append(typeNames, member.name)
		default:
			values = append(values, member.name)
		}
	}
	text := paragraphs(
		fmt.Sprintf("package %s // %s", sym.name, path),
		prose(pkg[""].Doc),
		section("Functions", index(pkg, functions)),
		section("Types", index(pkg, typeNames)),
		section("Constants and variables", wrap(values, "  ")),
		credit(path),
	)
	if sym.unlisted {
		return paragraphs(text, needsImport(path))
	}
	return text
}

// index gives the first sentence on each of a few names, and just lists many.
func index(pkg manual.Package, names []string) (lines []string) {
	const few = 40
	if len(names) > few {
		return wrap(names, "  ")
	}
	for _, name := range names {
		sentence := strings.Join(strings.Fields(prose(new(doc.Package).Synopsis(pkg[name].Doc))), " ")
		if !strings.Contains(sentence, name) {
			sentence = strings.TrimSuffix(name+": "+sentence, ": ")
		}
		for i, line := range wrap(strings.Fields(sentence), " ") {
			lines = append(lines, strings.Repeat("  ", min(i, 1))+line)
		}
	}
	return lines
}

func credit(path string) string {
	switch {
	case strings.HasPrefix(path, manual.Module):
		return ""
	case strings.HasPrefix(path, "gonum.org/"):
		return "Documentation by the Gonum Authors, under the BSD 3-Clause licence."
	case strings.HasPrefix(path, "github.com/go-gota/"):
		return "Documentation by the authors of Gota, under the Apache licence 2.0."
	}
	return "Documentation by the Go Authors, under the BSD 3-Clause licence."
}

func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return title + ":\n" + indent + strings.Join(lines, "\n"+indent)
}

// wrap fills lines with words.
func wrap(words []string, gap string) (lines []string) {
	for _, word := range words {
		if n := len(lines) - 1; n >= 0 && len(indent+lines[n]+gap+word) <= width {
			lines[n] += gap + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
