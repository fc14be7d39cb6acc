package datasets_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/datasets"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	wantText(t, err.Error(), parts...)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readText(t *testing.T, content string, cfg datasets.ReadConfig) (*datasets.Table, error) {
	t.Helper()
	return datasets.Read(t.Context(), write(t, "trial.csv", content), cfg)
}

func tableOf(t *testing.T, content string) *datasets.Table {
	t.Helper()
	table, err := readText(t, content, datasets.ReadConfig{})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// spell writes a table on one line, as `y[1 2] site:text[a _]`, where _ is missing.
func spell(table *datasets.Table) string {
	kinds := table.Describe().Table[1].Text
	var columns []string
	for j, name := range table.Names() {
		cells := must(table.Text(name))
		for i, cell := range cells {
			if cell == "" {
				cells[i] = "_"
			} else if strings.ContainsAny(cell, " \n") {
				cells[i] = fmt.Sprintf("%q", cell)
			}
		}
		columns = append(columns, fmt.Sprintf("%s%v", strings.TrimSuffix(name+":"+kinds[j], ":number"), cells))
	}
	return strings.Join(columns, " ")
}

func wantTable(t *testing.T, table *datasets.Table, want string) {
	t.Helper()
	if got := spell(table); got != want {
		t.Errorf("got  %s\nwant %s\n%s", got, want, remarks(table))
	}
}

func remarks(table *datasets.Table) string {
	s := table.Summary()
	return "notes: " + strings.Join(s.Notes, "\n") + "\nwarnings: " + strings.Join(s.Warnings, "\n")
}
