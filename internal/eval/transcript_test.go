package eval_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

// TestTranscripts runs the notebooks in testdata/*.txtar. A cell starts with a
// line "In:". What it should give follows a line "Out:", and is otherwise nothing.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no transcripts: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, func(t *testing.T) {
				nb := newNotebook(t)
				for _, step := range strings.Split("\n"+strings.ReplaceAll(string(file.Data), "\r", ""), "\nIn:\n")[1:] {
					code, want, _ := strings.Cut(step, "\nOut:\n")
					if diff := cmp.Diff(strings.TrimSpace(want), nb.transcribe(code)); diff != "" {
						t.Fatalf("In[%d] (-want +got):\n%s", nb.count, diff)
					}
				}
			})
		}
	}
}

func (nb *notebook) transcribe(code string) string {
	nb.shown = nil
	out := nb.run(code)
	var b strings.Builder
	b.WriteString(out.stdout)
	for _, v := range nb.shown {
		fmt.Fprintln(&b, "shown:", v)
	}
	for _, v := range out.Values {
		fmt.Fprintln(&b, "=>", v)
	}
	for _, w := range out.Warnings {
		fmt.Fprintln(&b, "warning:", w)
	}
	if out.err != nil {
		b.WriteString(out.err.Error())
	}
	return strings.TrimSpace(b.String())
}
