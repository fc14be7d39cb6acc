package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/internal/notebook"
	"github.com/stonotes/stonotes/internal/notebook/report"
	"github.com/stonotes/stonotes/notebooks"
)

const tour = "00-tour.ipynb"

// copyCourse returns a new folder that holds the course.
func copyCourse(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, notebooks.Course()); err != nil {
		t.Fatal(err)
	}
	return dir
}

// writeSmallTable writes small.csv, on which the tour is quick. Its response is y.
func writeSmallTable(t *testing.T, dir string) {
	t.Helper()
	table, random := []byte("a,b,y\n"), rand.New(rand.NewPCG(1, 2))
	for range 60 {
		a, b := random.NormFloat64(), random.NormFloat64()
		table = fmt.Appendf(table, "%.3f,%.3f,%.3f\n", a, b, 2*a+random.NormFloat64())
	}
	if err := os.WriteFile(filepath.Join(dir, "small.csv"), table, 0o644); err != nil {
		t.Fatal(err)
	}
}

func readNotebook(t *testing.T, path string) *notebook.Notebook {
	t.Helper()
	nb, err := notebook.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return nb
}

// countFigures counts the outputs that are pictures.
func countFigures(nb *notebook.Notebook) int {
	n := 0
	for _, cell := range nb.Cells {
		for _, o := range cell.Outputs {
			if o.Data["image/png"] != nil || o.Data["image/svg+xml"] != nil {
				n++
			}
		}
	}
	return n
}

func TestEveryLessonRunsAtSmokeScale(t *testing.T) {
	lessons, _ := fs.Glob(notebooks.Course(), "*.ipynb")
	if len(lessons) == 0 {
		t.Fatal("the course is empty")
	}
	undrawn := regexp.MustCompile(`<code class="tex".*`)
	for _, name := range lessons {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := copyCourse(t)
			source, output := filepath.Join(dir, name), filepath.Join(dir, "out.ipynb")
			cmd := exec.CommandContext(t.Context(), program(t), "run", source, "-p", "scale=smoke", "-o", output)
			cmd.Env = append(os.Environ(), "PATH=") // neither Go nor Python
			succeed(t, cmd)

			result := readNotebook(t, output)
			if countFigures(result) == 0 && countFigures(readNotebook(t, source)) > 0 {
				t.Error("the run drew none of the lesson's figures")
			}
			var page strings.Builder
			if err := report.Write(&page, result, source); err != nil {
				t.Fatal(err)
			}
			for _, formula := range undrawn.FindAllString(page.String(), -1) {
				t.Errorf("the page cannot draw a formula: %s", formula)
			}
		})
	}
}
