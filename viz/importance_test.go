package viz_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

func TestImportanceIsSortedAndCounted(t *testing.T) {
	model := scores{{Input: "xa", RMS: 1}, {Input: "xb"}, {Input: "xc", RMS: 3, Mean: -2}, {Input: "xd", RMS: nan}}
	d := drawn(t, viz.Importance(model))
	if diff := cmp.Diff([]string{"xc", "xa"}, tagNames(d)); diff != "" {
		t.Error(diff)
	}
	d.says(t, "uses 2 of its 4 inputs", "1 value that is missing")
	if x := plotOf(t, viz.Importance(model)).X; x.Min > -2 || x.Max < 3 {
		t.Errorf("the axis runs from %v to %v", x.Min, x.Max)
	}
	drawn(t, viz.Importance(model).Names("a", "b", "dose", "d")).says(t, "dose")
	if model[2].Input != "xc" {
		t.Error("drawing changed the model's scores")
	}
	drawn(t, viz.Importance(scores{{Input: "x"}})).says(t, "uses none")
}

func TestImportanceOfManyInputs(t *testing.T) {
	var model scores
	for j := range 2000 {
		model = append(model, stonet.Importance{Input: fmt.Sprint("x", j+1), RMS: float64(j + 1)})
	}
	d := drawn(t, viz.Importance(model))
	d.says(t, "20 most important of 2000")
	if names := tagNames(d); len(names) != 20 || names[0] != "x2000" {
		t.Errorf("the bars are %q", names)
	}
}

func TestLongNamesStayApartAndDistinct(t *testing.T) {
	var names []string
	for j := range 8 {
		names = append(names, fmt.Sprint("question ", strings.Repeat("about diet ", 500), j, strings.Repeat(" at baseline", 500)))
	}
	labels := drawn(t, viz.Importance(named(names...))).starting("question")
	seen := map[string]bool{}
	for i, label := range labels {
		seen[label.Text] = true
		if label.X < 0 || !strings.Contains(label.Text, "…") || i > 0 && label.Y-labels[i-1].Y < 10 {
			t.Errorf("label %d is %+v", i, label)
		}
	}
	if len(seen) != 8 {
		t.Errorf("%d distinct labels, want 8", len(seen))
	}
}
