package main

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/stonotes/stonotes/internal/catalogue"
	"github.com/stonotes/stonotes/internal/terminal"
)

type dataCommand struct {
	List  dataListCommand  `cmd:"" help:"List the published data sets."`
	Fetch dataFetchCommand `cmd:"" help:"Download and check data sets, so that notebooks need no network."`
}

type dataListCommand struct{}

func (dataListCommand) Run(console *terminal.Console) error {
	store := catalogue.UserStore()
	out := tabwriter.NewWriter(console.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(out, "NAME\tSTATUS\tROWS\tCOLUMNS\tTITLE") // Flush reports a failure
	for _, e := range catalogue.Entries() {
		_, _ = fmt.Fprintf(out, "%s\t%s\t%d\t%d\t%s\n", e.Name, store.Status(e), e.Rows, e.Columns, e.Title)
	}
	return out.Flush()
}

type dataFetchCommand struct {
	Names []string `arg:"" optional:"" name:"name" help:"The data sets, as \"stonotes data list\" names them."`
	All   bool     `help:"Fetch every data set that has a download."`
	To    string   `placeholder:"DIR" type:"path" help:"Put the files in DIR, which STONOTES_DATA can then name, and not in the cache."`
}

// Run goes on after a failure, so that one bad address does not cost the rest.
func (c dataFetchCommand) Run(ctx context.Context, console *terminal.Console) error {
	entries, err := c.entries()
	if err != nil {
		return err
	}
	store := catalogue.UserStore()
	if c.To != "" {
		store = catalogue.NewStore("", c.To)
	}
	var failures []error
	for _, e := range entries {
		_, _, err := store.Load(ctx, e)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil {
			_, err = fmt.Fprintf(console.Stdout, "%s is ready.\n  Credit:  %s\n  Licence: %s\n  Home:    %s\n", e.Name, e.Makers, e.Licence, e.Home)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (c dataFetchCommand) entries() ([]catalogue.Entry, error) {
	if c.All == (len(c.Names) > 0) {
		return nil, errors.New(`name the data sets to fetch, or else give --all; "stonotes data list" shows them`)
	}
	var entries []catalogue.Entry
	for _, e := range catalogue.Entries() {
		if c.All && e.Downloadable() {
			entries = append(entries, e)
		}
	}
	for _, name := range c.Names {
		e, err := catalogue.Find(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}
