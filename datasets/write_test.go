package datasets_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/stonotes/stonotes/datasets"
)

func saved(t *testing.T, table *datasets.Table, cfg datasets.WriteConfig) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.csv")
	if err := table.Write(t.Context(), path, cfg); err != nil {
		t.Fatal(err)
	}
	return string(must(os.ReadFile(path)))
}

func TestExportKeepsEveryDigitAndDisplayKeepsSignificantOnes(t *testing.T) {
	table := tableOf(t, "p,n\n3e-9,1\n0.12345678912,\n")
	if got, want := saved(t, table, datasets.WriteConfig{}), "p,n\n3e-09,1\n0.12345678912,\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := saved(t, table, datasets.WriteConfig{Decimal: ',', Missing: "NA", BOM: true}), "\ufeffp;n\n3e-09;1\n0,12345678912;NA\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	wantText(t, table.String(), "3e-09", "0.1235")
}

func TestExportedTextIsNeverAFormula(t *testing.T) {
	table := must(must(new(datasets.Table).WithText("=name", []string{"=1+1", "@SUM(A1)", "-A1", "'=x"})).WithNumbers("x", []float64{-1, 2, 3, 4}))
	file := saved(t, table, datasets.WriteConfig{})
	if want := "'=name,x\n'=1+1,-1\n'@SUM(A1),2\n'-A1,3\n''=x,4\n"; file != want {
		t.Errorf("got %q, want %q", file, want)
	}
	wantTable(t, tableOf(t, file), spell(table))
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	table, path := tableOf(t, "y\n1"), write(t, "old.csv", "old")
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if err := table.Write(ctx, path, datasets.WriteConfig{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped write gave %v", err)
	}
	wantError(t, table.Write(t.Context(), path, datasets.WriteConfig{Decimal: 'x'}), "WriteConfig.Decimal")
	wantError(t, new(datasets.Table).Save(path), "empty")
	wantError(t, table.Save(path+".pdf"), ".csv")
	if got := string(must(os.ReadFile(path))); got != "old" {
		t.Errorf("the file now holds %q", got)
	}
}

// randomCell returns the text of a cell of the given kind.
func randomCell(random *rand.Rand, kind int) string {
	words := []string{"Oslo", "a, b", "x;y", "tab\there", `5" pipe`, `"quoted"`, "two\nlines", "=1+1", "Köln €", "p|q", "New York", "# 7", "None of it"}
	switch kind {
	case 0:
		return words[random.IntN(len(words))]
	case 1:
		return strconv.FormatBool(random.IntN(2) == 0)
	case 2:
		return time.Unix(random.Int64N(3e9)-1e9, 0).UTC().Format([]string{time.DateOnly, time.DateTime}[random.IntN(2)])
	case 3:
		return strconv.Itoa(random.IntN(5000) - 1000)
	case 4: // could be taken for thousands
		return fmt.Sprintf("%.3f", 1+998*random.Float64())
	}
	return strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(600)-300), 'g', -1, 64)
}

func randomTable(t *testing.T, random *rand.Rand) *datasets.Table {
	kinds := make([]int, 1+random.IntN(5))
	rows := make([][]string, 2+random.IntN(12))
	for j := range kinds {
		kinds[j] = random.IntN(6)
		rows[0] = append(rows[0], []string{"x", "weight, kg ", "größe", "a b"}[random.IntN(4)]+string(rune('a'+j)))
		for i := 1; i < len(rows); i++ {
			cell := "NA"
			if random.IntN(6) > 0 {
				cell = randomCell(random, kinds[j])
			}
			rows[i] = append(rows[i], strings.ReplaceAll(cell, `"`, `""`))
		}
	}
	var file strings.Builder
	for _, row := range rows {
		file.WriteString(`"` + strings.Join(row, `","`) + "\"\n")
	}
	return must(readText(t, file.String(), config{Delimiter: ',', Header: datasets.WithHeader, UnitRows: -1, Rows: len(rows)}))
}

func TestAnyTableSurvivesEachDialect(t *testing.T) {
	encodings := []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		table := randomTable(t, random)
		want := spell(table)
		check := func(dialect, path string, cfg config) {
			if got, err := datasets.Read(t.Context(), path, cfg); err != nil || spell(got) != want {
				t.Errorf("seed %d, %s: %v\ngot  %s\nwant %s\n%s", seed, dialect, err, spell(got), want, remarks(got))
			}
		}
		for _, delimiter := range ",;\t| " {
			cfg := datasets.WriteConfig{Delimiter: delimiter, Decimal: rune(".,"[random.IntN(2)])}
			file := strings.ReplaceAll(saved(t, table, cfg), "\n", []string{"\n", "\r\n", "\r"}[random.IntN(3)])
			path := write(t, "table", must(encodings[random.IntN(len(encodings))].NewEncoder().String(file)))
			check(fmt.Sprintf("%q, given", file), path, config{Delimiter: delimiter})
			// Text alone can be split in more than one way.
			if kinds := table.Describe().Table; len(table.Names()) > 1 && table.Len() > 3 && strings.Contains(fmt.Sprint(kinds[1].Text), "number") {
				check(fmt.Sprintf("%q, guessed", file), path, config{})
			}
		}
		if name := []string{"t.xlsx", "t.csv.gz", "t.tsv"}[seed%3]; seed < 60 {
			path := filepath.Join(t.TempDir(), name)
			must(0, table.Save(path))
			check(name, path, config{})
		}
	}
}
