// Package spell finds the name that the user probably meant.
package spell

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name closest to name, ignoring case, or "" when
// none is close. The first of equally close names wins.
func Nearest(name string, known []string) string {
	best, bound := "", (utf8.RuneCountInString(name)+2)/3+1
	for _, k := range known {
		d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(k))
		if d == 2 && swapped(strings.ToLower(name), strings.ToLower(k)) {
			d = 1
		}
		if d < bound && d < utf8.RuneCountInString(name) && k != name {
			best, bound = k, d
		}
	}
	return best
}

// swapped reports whether two names differ by the order of two neighbouring letters.
func swapped(a, b string) bool {
	letters := []rune(a)
	for i := 1; i < len(letters); i++ {
		letters[i-1], letters[i] = letters[i], letters[i-1]
		if string(letters) == b {
			return true
		}
		letters[i-1], letters[i] = letters[i], letters[i-1]
	}
	return false
}

// Hint ends an error about an unknown name: it suggests the nearest known name,
// or else lists the first few.
func Hint(name string, known []string) string {
	if near := Nearest(name, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(known) == 0 {
		return "there are none to choose from"
	}
	return "choose from " + List(known)
}

// List quotes the first few names and counts the rest.
func List(names []string) string {
	const most = 10
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%q", names[i])
	}
	list := strings.Join(quoted, ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}
