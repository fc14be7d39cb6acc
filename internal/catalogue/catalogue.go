// Package catalogue knows the published data sets: where each comes from, who
// made it and how its table is prepared.
package catalogue

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/internal/table"
)

// Entry describes one data set.
type Entry struct {
	Name, Title string
	Credit
	Note string // what to know before using it

	Rows, Columns int
	TrainRows     int // the first rows are the official training set; 0 if there is none
	Roles

	files    []string // under "upstream"; nil if the set is embedded or has no download
	prepare  func(*recipe) *table.Table
	digits   int    // the significant digits that are kept; 0 keeps all
	prepared string // the finished table, under "prepared"; "" if the set is embedded
	effect   func(*recipe, *table.Table) *Effect
}

// Credit says who made a data set, on what terms, and where it is published.
type Credit struct {
	Makers, Licence, Home string
}

// Roles are the parts that a data set's columns usually play.
type Roles struct {
	Response, Treatment string
	Exclude             []string
	Class               bool   // the response is a class although it has more than two numbers
	Intermediate        string // how the names of the intermediate variables begin
}

// Effect is the known effect of a treatment.
type Effect struct {
	Estimand string
	Value    float64
}

// Embedded reports whether the data set is part of the program.
func (e Entry) Embedded() bool { return e.prepared == "" }

// Downloadable reports whether the data set can be fetched from the network.
func (e Entry) Downloadable() bool { return e.files != nil }

// Entries returns every data set.
func Entries() []Entry {
	return slices.Concat(embeddedSets(), regressionSets(), classificationSets(), causalSets(), cellLineSets())
}

// Find returns the entry with the given name, or with that name on its prepared
// file. Case does not matter, and a hyphen stands for an underscore.
func Find(name string) (Entry, error) {
	key := strings.ReplaceAll(strings.ToLower(name), "-", "_")
	var all, alike []string
	for _, e := range Entries() {
		if e.Name == key || path.Base(e.prepared) == key+".csv.gz" {
			return e, nil
		}
		if all = append(all, e.Name); key != "" && strings.Contains(e.Name, key) {
			alike = append(alike, e.Name)
		}
	}
	hint := spell.Hint(key, all)
	if alike != nil {
		hint = "choose from " + spell.List(alike)
	}
	return Entry{}, fmt.Errorf(`there is no data set %q ("stonotes data list" shows them all); %s`, name, hint)
}
