package datasets

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/catalogue"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
)

// Dataset is a published data set.
type Dataset struct {
	Name, Title string
	Table       *Table
	Columns     Columns // the roles that its columns usually have

	Intermediate []string // the columns that lie between the others and the response; nil for most sets
	TrainRows    int      // the first rows are the official training set; 0 if there is none
	Truth        *Effect  // the known effect of the treatment; nil if there is none

	Credit, Licence, Home string // who made it, its terms, and where it is published

	note string
}

// Effect is a treatment's effect that is known from how the data were made.
type Effect struct {
	Estimand string // such as "sample ATE" or "population ATE"
	Value    float64
}

// Load returns a published data set by name; [Catalogue] lists them. The sets
// "diabetes", "wisconsin" and "digits" are part of the program. Most others are
// downloaded once from a fixed address, checked, and kept in the user's cache
// folder. If the environment variable STONOTES_DATA names a folder of data, Load
// uses that in place of the network.
func Load(ctx context.Context, name string) (*Dataset, error) {
	e, err := catalogue.Find(name)
	if err != nil {
		return nil, fail(err)
	}
	t, effect, err := catalogue.UserStore().Load(ctx, e)
	if err != nil {
		return nil, fail(err)
	}
	d := &Dataset{
		Name: e.Name, Title: e.Title, Table: &Table{inner: *t},
		Columns:   Columns{Response: e.Response, Treatment: e.Treatment, Exclude: e.Exclude},
		TrainRows: e.TrainRows, Truth: (*Effect)(effect),
		Credit: e.Makers, Licence: e.Licence, Home: e.Home, note: e.Note,
	}
	if e.Class {
		d.Columns.Categorical = []string{e.Response}
	}
	if e.Intermediate != "" {
		d.Intermediate = slices.DeleteFunc(t.Names(), func(name string) bool { return !strings.HasPrefix(name, e.Intermediate) })
	}
	return d, nil
}

// Catalogue returns a line for each data set that Load knows. The column
// "status" is "ready" if Load needs no network, "download" if it does, and
// "by hand" for a set that has no download and is not in STONOTES_DATA.
func Catalogue() stonet.Summary {
	store := catalogue.UserStore()
	var names, statuses, responses, titles []string
	var rows, columns []float64
	for _, e := range catalogue.Entries() {
		names, statuses, responses, titles = append(names, e.Name), append(statuses, store.Status(e)), append(responses, e.Response), append(titles, e.Title)
		rows, columns = append(rows, float64(e.Rows)), append(columns, float64(e.Columns))
	}
	return stonet.Summary{Title: "Published data sets", Table: []stonet.Column{
		{Name: "name", Text: names}, {Name: "status", Text: statuses}, {Name: "rows", Numbers: rows},
		{Name: "columns", Numbers: columns}, {Name: "response", Text: responses}, {Name: "title", Text: titles},
	}}
}

// Data returns the table with its columns in the roles of d.Columns.
func (d *Dataset) Data() (*stonet.Data, error) {
	if d == nil {
		return nil, fail(errEmpty)
	}
	return d.Table.Data(d.Columns)
}

// OfficialSplit returns the training and test rows that the data set's makers
// fixed. For a set that has none, use Data and then Split.
func (d *Dataset) OfficialSplit() (train, test *stonet.Data, err error) {
	all, err := d.Data()
	if err != nil {
		return nil, nil, err
	}
	if d.TrainRows <= 0 || d.TrainRows >= all.Len() {
		return nil, nil, fail(fmt.Errorf("%s has no official split; use Data and then Split", d.Name))
	}
	rows := make([]int, all.Len())
	for i := range rows {
		rows[i] = i
	}
	if train, err = all.Subset(rows[:d.TrainRows]); err != nil {
		return nil, nil, err
	}
	test, err = all.Subset(rows[d.TrainRows:])
	return train, test, err
}

// Summary returns the table's summary with the data set's roles and credit.
func (d *Dataset) Summary() stonet.Summary {
	if d == nil {
		return stonet.Summary{Title: "Empty data set"}
	}
	s := d.Table.Summary()
	s.Title, s.Notes = d.Name+": "+d.Title, append(s.Notes, optional(d.note)...)
	add := func(name, value string) {
		if value != "" {
			s.Facts = append(s.Facts, stonet.Fact{Name: name, Value: value})
		}
	}
	add("Response", d.Columns.Response)
	add("Treatment", d.Columns.Treatment)
	add("Left out", strings.Join(d.Columns.Exclude, ", "))
	if d.TrainRows > 0 {
		add("Training rows", "the first "+strconv.Itoa(d.TrainRows))
	}
	if d.Truth != nil {
		add("Known effect", fmt.Sprintf("%s (%s)", number.Format(d.Truth.Value), d.Truth.Estimand))
	}
	add("Credit", d.Credit)
	add("Licence", d.Licence)
	add("Home", d.Home)
	return s
}

// String returns the summary as text, shortened to a screenful.
func (d *Dataset) String() string { return d.Summary().String() }
