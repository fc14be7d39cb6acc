package sample

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/data"
)

func TestFoldsShareOutEveryArm(t *testing.T) {
	s := &Sample{
		Design: Design{Arms: Arms{Labels: []string{"a", "b", "c"}}},
		Origin: data.Indices(100), Arm: slices.Concat(make([]int, 75), slices.Repeat([]int{1}, 10), slices.Repeat([]int{2}, 15)),
	}
	held, rest := s.Folds(5, 1)
	for f, fold := range held {
		if counts := (&Sample{Design: s.Design, Arm: data.Pick(s.Arm, fold)}).Counts(); !slices.Equal(counts, []int{15, 2, 3}) {
			t.Errorf("fold %d has %v rows of the arms", f, counts)
		}
		if all := slices.Sorted(slices.Values(slices.Concat(fold, rest[f]))); !slices.Equal(all, s.Origin) {
			t.Errorf("fold %d and the rest are not all rows, once each", f)
		}
	}
	if len(held) != 5 {
		t.Errorf("there are %d folds", len(held))
	}
}

func TestStrataOfATiedNumberWithGaps(t *testing.T) {
	c := data.Column{Name: "pay", Values: append(make([]float64, 12), 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, math.NaN())}
	want := []Stratum{
		{"pay = 0", data.Indices(12)}, {"pay from 1 to 6", data.Indices(18)[12:]}, {"pay from 7 to 12", data.Indices(24)[18:]}, {"pay missing", []int{24}},
	}
	if got := Strata(c); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
