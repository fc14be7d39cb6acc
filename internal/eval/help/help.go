// Package help completes and explains the names in a cell, which may be half
// written. It runs no code and changes nothing in the session.
package help

import (
	"go/ast"
	"slices"

	_ "github.com/stonotes/stonotes" // embeds the source of our own packages
	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
)

// maxCode is the size of the largest cell that is worth checking at a keystroke.
const maxCode = 100 << 10

// sketch is a cell that has been checked as far as it can be.
type sketch struct {
	*check.Unit
	scope  *check.Scope
	source *cell.Source
}

// newSketch checks code. The caller must release the sketch.
func newSketch(scope *check.Scope, code string) sketch {
	source := &cell.Source{Code: code}
	return sketch{scope.Sketch(source), scope, source}
}

func (s sketch) release() { s.scope.Discard(s.Unit) }

// site is an identifier in a sketch.
type site struct {
	sketch
	id      *ast.Ident
	parents []ast.Node // outermost first
}

// at finds the identifier that starts at offset.
func (s sketch) at(offset int) (found site, ok bool) {
	ast.PreorderStack(s.File, nil, func(n ast.Node, parents []ast.Node) bool {
		if id, isIdent := n.(*ast.Ident); isIdent && id.Name != "_" {
			if place, _ := s.scope.Files.Locate(id.Pos()); place == (cell.Place{Source: s.source, Offset: offset}) {
				found, ok = site{s, id, slices.Clone(parents)}, true
			}
		}
		return true
	})
	return found, ok
}

// parent returns the node n levels above the identifier, or nil.
func (s site) parent(n int) ast.Node {
	if n > len(s.parents) {
		return nil
	}
	return s.parents[len(s.parents)-n]
}
