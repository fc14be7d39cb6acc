package tablefile

import (
	"errors"
	"fmt"
	"slices"
)

// split is the head of a file as one delimiter divides it.
type split struct {
	delimiter byte
	head      head
	width     int
	regular   float64 // the share of the rows that have that width
	numeric   float64 // the share of the data's cells that are numbers, booleans or dates
}

func (s split) score() float64 { return s.regular + s.numeric }

// overrules reports whether s fits so much better than commas that they must lie
// within its cells. Cutting 1,5 in two makes numbers, which flatters their score.
func (s split) overrules(commas split) bool {
	return commas.delimiter == ',' && s.delimiter != spaces && s.regular >= 0.75 &&
		(s.regular > commas.regular || s.regular == commas.regular && s.width > commas.width)
}

// chooseDelimiter tries each usual delimiter on the head of the file. The right
// one gives rows of one length, and leaves numbers whole.
func (r *reader) chooseDelimiter(splitAt func(byte) grid) (byte, error) {
	var best, tied, whole split
	for _, delimiter := range []byte{oneColumn, ',', ';', '\t', '|', spaces} {
		h, err := readHead(splitAt(delimiter))
		// Any other fault may come from the wrong delimiter; a real one recurs.
		if limit := new(limitError); errors.As(err, &limit) && delimiter != spaces {
			return 0, err
		}
		switch s := measure(delimiter, h, err != nil); {
		case delimiter == oneColumn:
			whole = s
		case s.width < 2:
		case delimiter == spaces && (s.numeric == 0 || s.regular <= best.regular): // they also lie between words
		case s.score() > best.score() || best.width == 0 || s.overrules(best):
			best, tied = s, split{}
		case s.score() == best.score():
			tied = s
		}
	}
	switch {
	case best.width == 0 || isOneColumn(best, whole.head):
		return oneColumn, nil
	case tied.width > 0:
		return 0, fmt.Errorf("%s line %d: the cells could be separated by %s or by %s; set ReadConfig.Delimiter to %q or %q",
			r.name, best.head[0].line, delimiterName(best.delimiter), delimiterName(tied.delimiter), best.delimiter, tied.delimiter)
	}
	return best.delimiter, nil
}

func measure(delimiter byte, h head, failed bool) split {
	body, width := h.body()
	regular, numbers, filled := 0, 0, 0
	for _, r := range h {
		if len(r.cells) == width && !r.torn {
			regular++
		}
	}
	for _, r := range body {
		filled += r.filled()
		for _, cell := range r.cells {
			if kindOf(cell) > textCell {
				numbers++
			}
		}
	}
	s := split{delimiter, h, width, float64(regular) / float64(max(len(h), 1)), float64(numbers) / float64(max(filled, 1))}
	if failed { // the rows that were not reached may not fit
		s.regular /= 2
	}
	return s
}

// isOneColumn reports whether the best delimiter only cuts up the values under a
// single name, as it would 1,5 or 31 Jan 2024 or 70 kg.
func isOneColumn(best split, whole head) bool {
	if len(best.head) < 2 || len(whole) < 2 || len(best.head[0].cells) > 1 || best.head[1].quoted {
		return false
	}
	if best.regular < 0.5 && best.numeric == 0 {
		return true
	}
	if best.delimiter == spaces && best.width == 2 && slices.ContainsFunc(best.head[1].cells, isNumber) {
		return true
	}
	return !slices.ContainsFunc(whole[1:], func(r row) bool { return kindOf(r.cells[0]) == textCell })
}

func delimiterName(delimiter byte) string {
	names := map[byte]string{',': "commas", ';': "semicolons", '\t': "tabs", spaces: "spaces", '|': "vertical bars"}
	if name, ok := names[delimiter]; ok {
		return name
	}
	return fmt.Sprintf("%q", delimiter)
}
