// Package tablefile reads and writes tables.
package tablefile

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/table"
)

// Options are the reader's settings.
type Options struct {
	Missing []string
}

// Read reads the table in a file.
func Read(ctx context.Context, path string, opt Options) (*table.Table, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ReadBytes(ctx, filepath.Base(path), content, opt)
}

// ReadBytes reads the table in a file's content.
func ReadBytes(ctx context.Context, name string, content []byte, opt Options) (*table.Table, error) {
	var r io.Reader = bytes.NewReader(content)
	if z, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		r = z
	}
	records, err := csv.NewReader(r).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(records) < 2 {
		return nil, fmt.Errorf("%s is empty: it has no rows of data", name)
	}
	t := &table.Table{Source: name}
	for j, header := range records[0] {
		cells, values, numeric := make([]string, len(records)-1), make([]float64, len(records)-1), true
		for i, record := range records[1:] {
			values[i] = math.NaN()
			if cell := record[j]; cell != "" && cell != "NA" && !slices.Contains(opt.Missing, cell) {
				cells[i] = cell
				values[i], err = strconv.ParseFloat(cell, 64)
				numeric = numeric && err == nil
			}
		}
		column := &table.Column{Name: header, Values: values}
		if !numeric {
			column = table.NewText(header, cells)
		}
		t.Columns = append(t.Columns, column)
	}
	return t, ctx.Err()
}
