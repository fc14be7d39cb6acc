package check

import (
	"go/ast"
	"go/token"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// decl records the declaration of a function, a method, one type or a group of
// constants, so that it can be compared with a later one or checked again.
type decl struct {
	piece cell.Piece
	index int // among the declarations of the piece
	text  string
	kind  declKind
	names []string            // a method's is its own
	recv  string              // a method's type
	uses  map[string]*Binding // the top-level names that it was checked against
}

type declKind int

const (
	constDecl declKind = iota
	typeDecl
	funcDecl
	genericDecl // a generic function
	methodDecl
)

// declarations returns the records and the syntax of a parsed piece.
func declarations(p cell.Piece, syntax ast.Decl) ([]*decl, []ast.Decl) {
	switch n := syntax.(type) {
	case *ast.FuncDecl:
		d := &decl{piece: p, text: p.Text(), kind: funcDecl, names: []string{n.Name.Name}}
		if n.Recv != nil {
			d.kind, d.recv = methodDecl, receiverName(n.Recv)
		} else if n.Type.TypeParams != nil {
			d.kind = genericDecl
		}
		return []*decl{d}, []ast.Decl{n}
	case *ast.GenDecl:
		if n.Tok == token.TYPE {
			return typeDeclarations(p, n)
		}
		d := &decl{piece: p, text: p.Text(), kind: constDecl}
		for _, id := range declaredIdents(n) {
			d.names = append(d.names, id.Name)
		}
		return []*decl{d}, []ast.Decl{n}
	}
	return nil, nil
}

// typeDeclarations takes a group of types apart.
func typeDeclarations(p cell.Piece, group *ast.GenDecl) (decls []*decl, nodes []ast.Decl) {
	text := p.Text()
	for i, spec := range group.Specs {
		from, to := min(int(spec.Pos()-group.Pos()), len(text)), min(int(spec.End()-group.Pos()), len(text))
		name := spec.(*ast.TypeSpec).Name.Name
		decls = append(decls, &decl{piece: p, index: i, text: text[from:max(from, to)], kind: typeDecl, names: []string{name}})
		nodes = append(nodes, &ast.GenDecl{TokPos: spec.Pos(), Tok: token.TYPE, Specs: []ast.Spec{spec}})
	}
	return decls, nodes
}

// declaredIdents returns the top-level names of a declaration, except blanks.
func declaredIdents(node ast.Decl) (ids []*ast.Ident) {
	add := func(names ...*ast.Ident) {
		for _, id := range names {
			if id.Name != "_" {
				ids = append(ids, id)
			}
		}
	}
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			add(n.Name)
		}
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(spec.Name)
			case *ast.ValueSpec:
				add(spec.Names...)
			}
		}
	}
	return ids
}

func receiverName(recv *ast.FieldList) string {
	for _, field := range recv.List {
		for n := range ast.Preorder(field.Type) {
			if id, ok := n.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}

// owners returns the top-level names that are declared anew if d is.
func (d *decl) owners() []string {
	if d.kind == methodDecl {
		return []string{d.recv}
	}
	return d.names
}

func (d *decl) String() string {
	switch {
	case d.kind == methodDecl:
		return d.recv + "." + d.names[0]
	case len(d.names) == 0:
		return "_"
	}
	return d.names[0]
}

// decls lists the declaration of a name and of its methods.
func (b *Binding) decls() []*decl {
	if b == nil || b.decl == nil {
		return nil
	}
	return append([]*decl{b.decl}, b.methods...)
}
