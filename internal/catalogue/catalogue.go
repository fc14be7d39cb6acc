// Package catalogue knows the published data sets: where each comes from, who
// made it and how its table is prepared.
package catalogue

import (
	"context"
	"embed"
	"fmt"

	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/internal/table"
	"github.com/stonotes/stonotes/internal/tablefile"
)

// Entry describes one data set.
type Entry struct {
	Name, Title           string
	Credit, Licence, Home string

	Response    string
	Categorical []string
}

//go:embed embedded/*.csv.gz
var embedded embed.FS

var entries = []Entry{
	{
		Name: "diabetes", Title: "Progression of diabetes a year after ten baseline measurements", Response: "progression",
		Credit:  "Efron, Hastie, Johnstone and Tibshirani (2004), Annals of Statistics 32(2)",
		Licence: "BSD-3-Clause, as distributed with scikit-learn", Home: "https://www4.stat.ncsu.edu/~boos/var.select/diabetes.html",
	},
	{
		Name: "wisconsin", Title: "Diagnosis of breast tumours from images of cell nuclei", Response: "diagnosis",
		Credit:  "Wolberg, Street and Mangasarian (1995)",
		Licence: "BSD-3-Clause, as distributed with scikit-learn", Home: "https://archive.ics.uci.edu/dataset/17",
	},
	{
		Name: "digits", Title: "Handwritten digits of 8 by 8 pixels", Response: "digit", Categorical: []string{"digit"},
		Credit:  "Alpaydin and Kaynak (1998)",
		Licence: "BSD-3-Clause, as distributed with scikit-learn", Home: "https://archive.ics.uci.edu/dataset/80",
	},
}

// Find returns the entry with the given name.
func Find(name string) (Entry, error) {
	var names []string
	for _, e := range entries {
		if e.Name == name {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return Entry{}, fmt.Errorf("there is no data set %q; %s", name, spell.Hint(name, names))
}

// Load returns the entry's table.
func (e Entry) Load(ctx context.Context) (*table.Table, error) {
	content, err := embedded.ReadFile("embedded/" + e.Name + ".csv.gz")
	if err != nil {
		return nil, err
	}
	return tablefile.ReadBytes(ctx, e.Name, content, tablefile.Options{})
}
