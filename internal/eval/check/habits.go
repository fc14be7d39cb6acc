package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// habits are the errors that come of writing R or Python, with Go's way.
var habits = []struct {
	message *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^invalid operation: (cannot indirect \d|operator \^ not defined on .*float)`), "a power is math.Pow(x, y)"},
	{regexp.MustCompile(`mismatched types (float64 and int|int and float64)\)`), "convert the integer with float64(...)"},
	{regexp.MustCompile(`^not enough arguments in call to must\s+have \(error\)`), "for an error alone, write: if err := f(); err != nil { panic(err) }"},
	{regexp.MustCompile(`^too many arguments in call to must\s+have \([^,]+, [^,]+, error\)`), "use must2 for two values"},
}

// habitHint advises on an error that a newcomer to Go is likely to make.
func (c *checker) habitHint(pos token.Pos, msg string) string {
	for _, habit := range habits {
		if habit.message.MatchString(msg) {
			return habit.advice
		}
	}
	for n := range ast.Preorder(c.unit.File) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if n.Pos() == pos || n.Rhs[0].Pos() == pos {
				return c.assignmentHint(n, msg)
			}
		case *ast.SendStmt:
			if id, ok := n.Chan.(*ast.Ident); ok && id.Pos() == pos && msg == "undefined: "+id.Name {
				return "declare a variable with " + id.Name + " := ..."
			}
		}
	}
	return ""
}

func (c *checker) assignmentHint(assign *ast.AssignStmt, msg string) string {
	if id, ok := assign.Lhs[0].(*ast.Ident); ok && assign.Tok == token.ASSIGN && msg == "undefined: "+id.Name {
		return "declare a new variable with := in place of ="
	}
	values, _ := c.unit.Info.TypeOf(assign.Rhs[0]).(*types.Tuple)
	if n := len(assign.Lhs); values.Len() == n+1 && n <= 2 && IsError(values.At(n).Type()) {
		return "the last is an error, so put the call in " + []string{"must", "must2"}[n-1] + "(...)"
	}
	return ""
}

// surprises warns of valid Go that a statistician would read otherwise.
func (c *checker) surprises(src *cell.Source) (warnings []string) {
	for n := range ast.Preorder(c.unit.File) {
		e, ok := n.(*ast.BinaryExpr)
		if !ok || e.Op != token.XOR && e.Op != token.QUO {
			continue
		}
		place, _ := c.scope.Files.Locate(e.OpPos)
		if surprise := c.surprise(e); surprise != "" && place.Source == src {
			warnings = append(warnings, fmt.Sprintf("%s: %s %s", place, types.ExprString(e), surprise))
		}
	}
	return warnings
}

func (c *checker) surprise(e *ast.BinaryExpr) string {
	x, y := plainInteger(e.X), plainInteger(e.Y)
	switch {
	case e.Op == token.XOR && (x == "2" || x == "10" || y == "2"):
		return "is a bitwise exclusive or; a power is math.Pow(x, y)"
	case e.Op == token.QUO && x != "" && x != "0" && y != "":
		if value := c.unit.Info.Types[e].Value; value != nil && constant.Sign(value) == 0 {
			return fmt.Sprintf("divides integers, and is 0; write %s.0 / %s for the fraction", x, y)
		}
	}
	return ""
}

var decimal = regexp.MustCompile(`^\d+$`)

// plainInteger returns the digits of a decimal literal, whatever its sign, or "".
func plainInteger(e ast.Expr) string {
	if signed, ok := e.(*ast.UnaryExpr); ok && signed.Op == token.SUB {
		e = signed.X
	}
	if literal, ok := e.(*ast.BasicLit); ok {
		return decimal.FindString(literal.Value)
	}
	return ""
}
