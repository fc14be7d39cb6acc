package datasets

import (
	"context"
	"slices"

	"github.com/stonotes/stonotes/internal/catalogue"
	"github.com/stonotes/stonotes/stonet"
)

// Dataset is a published data set.
type Dataset struct {
	Name, Title string
	Table       *Table
	Columns     Columns // the roles that the columns usually have

	Credit, Licence, Home string // who made it, its terms, and where it is published
}

// Load returns a published data set by name.
func Load(ctx context.Context, name string) (*Dataset, error) {
	e, err := catalogue.Find(name)
	if err != nil {
		return nil, fail(err)
	}
	t, err := wrap(e.Load(ctx))
	if err != nil {
		return nil, err
	}
	return &Dataset{
		Name: e.Name, Title: e.Title, Table: t, Credit: e.Credit, Licence: e.Licence, Home: e.Home,
		Columns: Columns{Response: e.Response, Categorical: slices.Clone(e.Categorical)},
	}, nil
}

// Data returns the table with its columns in the roles of d.Columns.
func (d *Dataset) Data() (*stonet.Data, error) {
	if d == nil {
		return nil, fail(errEmpty)
	}
	return d.Table.Data(d.Columns)
}

// Summary returns the table's summary with the data set's roles and credit.
func (d *Dataset) Summary() stonet.Summary {
	s := d.Table.Summary()
	s.Title = d.Name + ": " + d.Title
	s.Facts = append(s.Facts, stonet.Fact{Name: "Response", Value: d.Columns.Response},
		stonet.Fact{Name: "Credit", Value: d.Credit}, stonet.Fact{Name: "Licence", Value: d.Licence}, stonet.Fact{Name: "Home", Value: d.Home})
	return s
}

// String returns the summary as text, shortened to a screenful.
func (d *Dataset) String() string { return d.Summary().String() }
