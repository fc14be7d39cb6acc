package main

import (
	"testing"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

func TestRaceComparesAnswers(t *testing.T) {
	idle := inProcess(func(string, vec.Matrix, vec.Matrix, vec.Matrix) {})
	for _, form := range []string{"NN", "TN", "NT"} {
		p := product{form, 30, 70, 50}
		if _, err := race(p, []contender{stonotes(), gonum()}, 0); err != nil {
			t.Errorf("%s: %v", form, err)
		}
		if _, err := race(p, []contender{stonotes(), idle}, 0); err == nil {
			t.Errorf("%s: a contender that does nothing was accepted", form)
		}
	}
}
