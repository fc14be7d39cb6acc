package tablefile

import (
	"errors"
	"slices"
	"strings"
)

// row is a record from the head of a file, kept for the guesses about its form.
type row struct {
	line         int
	cells        []string
	quoted, torn bool // as in record
}

// head is the first rows of a file that are not empty.
type head []row

// readHead returns enough rows to see past any titles, and fewer of a wide table.
// After an error it still returns the rows that came before.
func readHead(records grid) (head, error) {
	const fewestRows, mostRows, mostCells = 16, 200, 20_000
	var h head
	cells := 0
	err := records(func(rec *record) error {
		if rec.firstFilled() == nil {
			return nil
		}
		texts := make([]string, len(rec.cells))
		for j, cell := range rec.cells {
			texts[j] = string(cell)
		}
		h, cells = append(h, row{rec.line, texts, rec.quoted, rec.torn}), cells+len(texts)
		if len(h) >= mostRows || len(h) >= fewestRows && cells >= mostCells {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return h, err
}

// body returns the later half of the rows with the usual number of cells, which
// are taken to be data, and that number. Lone cells, such as titles and
// footnotes, count only when there is nothing else.
func (h head) body() (rows head, width int) {
	var split head
	for _, r := range h {
		if len(r.cells) > 1 {
			split = append(split, r)
		}
	}
	if len(split) == 0 {
		split = h
	}
	counts := map[int]int{}
	for _, r := range split[len(split)/2:] {
		if counts[len(r.cells)]++; counts[len(r.cells)] > counts[width] {
			width = len(r.cells)
		}
	}
	for _, r := range split[len(split)/2:] {
		if len(r.cells) == width {
			rows = append(rows, r)
		}
	}
	return rows, width
}

func (r row) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// isNumbers reports whether r holds several numbers, as a row of data does.
func (r row) isNumbers() bool {
	first := slices.IndexFunc(r.cells, isNumber)
	return first >= 0 && slices.ContainsFunc(r.cells[first+1:], isNumber)
}

// text shows the start of a row in a message.
func (r row) text() string {
	return quote(strings.Join(strings.Fields(strings.Join(r.cells[:min(len(r.cells), 20)], " ")), " "))
}
