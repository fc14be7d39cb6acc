package export

import (
	"cmp"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// text is source that remembers where in the cells it came from.
type text struct {
	strings.Builder
	marks []mark
}

type mark struct {
	offset int
	place  cell.Place
}

// from says where the next bytes come from.
func (t *text) from(place cell.Place) { t.marks = append(t.marks, mark{t.Len(), place}) }

// origin returns the place that the byte at offset came from, or a place before it.
func (t *text) origin(offset int) (cell.Place, bool) {
	for _, m := range slices.Backward(t.marks) {
		if m.offset <= offset {
			m.place.Offset = min(m.place.Offset+offset-m.offset, len(m.place.Source.Code))
			return m.place, true
		}
	}
	return cell.Place{}, false
}

// copy writes the bytes from start to end of a cell, with the edits that lie
// there. An edit within another is dropped.
func (t *text) copy(source *cell.Source, start, end int, edits []edit) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)), cmp.Compare(b.end, a.end))
	})
	for _, e := range append(edits, edit{start: end, end: end}) {
		if e.start < start || e.end > end {
			continue
		}
		t.from(cell.Place{Source: source, Offset: start})
		t.WriteString(source.Code[start:e.start])
		t.from(cell.Place{Source: source, Offset: e.start})
		t.WriteString(e.text)
		start = e.end
	}
}

// withComments widens the bytes from start to end to take in the lines of comment
// above them and the comment after them.
func withComments(code string, start, end int) (int, int) {
	lineStart := func(offset int) int { return strings.LastIndexByte(code[:offset], '\n') + 1 }
	if strings.TrimSpace(code[lineStart(start):start]) == "" {
		comments := lineComments(code)
		for start = lineStart(start); start > 0; start = lineStart(start - 1) {
			above := lineStart(start - 1)
			if !slices.Contains(comments, start-len(strings.TrimLeft(code[above:start], " \t"))) {
				break
			}
		}
	}
	return start, pastComment(code, end)
}

// pastComment returns the end of the line if only a comment follows offset there.
func pastComment(code string, offset int) int {
	if rest, _, _ := strings.Cut(code[offset:], "\n"); strings.HasPrefix(strings.TrimSpace(rest), "//") {
		return offset + len(rest)
	}
	return offset
}

// lineComments returns the offsets of the comments that start with two slashes.
func lineComments(code string) (offsets []int) {
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), nil, scanner.ScanComments)
	for pos, tok, lit := s.Scan(); tok != token.EOF; pos, tok, lit = s.Scan() {
		if tok == token.COMMENT && strings.HasPrefix(lit, "//") {
			offsets = append(offsets, file.Offset(pos))
		}
	}
	return offsets
}

var directive = regexp.MustCompile(`^//(go:|line |export |[ \t]*\+build)`)

// defuse makes plain comments of compiler directives, which a cell ignores.
func defuse(code string) (edits []edit) {
	for _, offset := range lineComments(code) {
		if directive.MatchString(code[offset:]) {
			edits = append(edits, edit{offset + 2, offset + 2, " ignored: "})
		}
	}
	return edits
}
