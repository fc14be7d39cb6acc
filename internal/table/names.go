package table

import "strconv"

// Names hands out distinct column names. It maps each name in use to the last
// number that was appended to it.
type Names map[string]int

// NewNames returns a set in which the given names are taken.
func NewNames(taken []string) Names {
	names := make(Names, len(taken))
	for _, name := range taken {
		names[name] = 1
	}
	return names
}

// Claim takes name if it is free, and otherwise the first free one of name_2,
// name_3 and so on.
func (n Names) Claim(name string) string {
	free := name
	for n[free] > 0 {
		n[name]++
		free = name + "_" + strconv.Itoa(n[name])
	}
	n[free] = 1
	return free
}
