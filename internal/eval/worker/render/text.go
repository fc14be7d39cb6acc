package render

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Limits on a value's plain text.
const (
	maxElements = 100 // of one slice, array or map
	maxDepth    = 10
	maxText     = 20_000 // bytes
)

// text returns what fmt.Sprint does for a small value, and the start of that
// for a large one. Unlike fmt.Sprint, it ends on a value that contains itself.
func text(v any) string {
	var p printer
	p.print(reflect.ValueOf(v), 0)
	return shorten(p.String())
}

func shorten(s string) string {
	if len(s) <= maxText {
		return s
	}
	return strings.ToValidUTF8(s[:maxText], "") + "… (cut short; fmt.Println prints it all)"
}

type printer struct{ strings.Builder }

func (p *printer) print(v reflect.Value, depth int) {
	switch {
	case !v.IsValid():
		p.WriteString("<nil>")
	case depth == 0 && v.Kind() == reflect.Func && !v.IsNil() && !printsItself(v):
		fmt.Fprintf(&p.Builder, "a %v; add (...) to call it", v.Type())
	case depth > maxDepth:
		p.WriteString("…")
	case printsItself(v):
		fmt.Fprint(&p.Builder, v.Interface())
	default:
		p.printKind(v, depth)
	}
}

func printsItself(v reflect.Value) bool {
	if !v.CanInterface() {
		return false
	}
	switch v.Interface().(type) {
	case fmt.Formatter, fmt.Stringer, error:
		return true
	}
	return false
}

func (p *printer) printKind(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Interface:
		p.print(v.Elem(), depth)
	case reflect.Slice, reflect.Array:
		p.list("[", "]", v.Len(), func(i int) { p.print(v.Index(i), depth+1) })
	case reflect.Struct:
		p.list("{", "}", v.NumField(), func(i int) { p.print(v.Field(i), depth+1) })
	case reflect.Map:
		entries := sortedEntries(v)
		p.list("map[", "]", len(entries), func(i int) {
			p.print(entries[i].key, depth+1)
			p.WriteString(":")
			p.print(entries[i].value, depth+1)
		})
	case reflect.Pointer:
		switch target := v.Elem().Kind(); {
		case v.IsNil():
			p.WriteString("<nil>")
		case depth == 0 && slices.Contains([]reflect.Kind{reflect.Array, reflect.Slice, reflect.Struct, reflect.Map}, target):
			p.WriteString("&")
			p.print(v.Elem(), depth+1)
		default:
			fmt.Fprintf(&p.Builder, "%#x", v.Pointer())
		}
	default:
		fmt.Fprint(&p.Builder, v)
	}
}

func (p *printer) list(open, end string, n int, element func(int)) {
	p.WriteString(open)
	for i := range n {
		if i > 0 {
			p.WriteString(" ")
		}
		if i == maxElements || p.Len() > maxText {
			fmt.Fprintf(&p.Builder, "… %d more", n-i)
			break
		}
		element(i)
	}
	p.WriteString(end)
}

type entry struct{ key, value reflect.Value }

func sortedEntries(m reflect.Value) []entry {
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		entries = append(entries, entry{key, value})
	}
	slices.SortFunc(entries, func(x, y entry) int {
		switch a, b := x.key, y.key; {
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		case a.CanFloat():
			return cmp.Compare(a.Float(), b.Float())
		case a.Kind() == reflect.String:
			return cmp.Compare(a.String(), b.String())
		default:
			return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
		}
	})
	return entries
}
