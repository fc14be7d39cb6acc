package post

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
)

// suspect warns that the network seems to have seen the rows, unless that has been said.
func (s *sample) suspect(sign string) {
	if !slices.ContainsFunc(s.Warnings, func(w string) bool { return strings.HasSuffix(w, trainingRowsRemedy) }) {
		s.warn("These look like the network's own training rows: %s. %s", sign, trainingRowsRemedy)
	}
}

func (s *sample) suspectAccuracy(accuracy float64, source string) {
	const tooAccurate = 0.9975
	if accuracy >= tooAccurate {
		s.suspect(source + " give the right class in " + number.Percent(accuracy) + " of them")
	}
}

// doubtLogits warns of what the logits give away, also where the form does not
// read them. It passes over rows with a missing cell.
func (s *sample) doubtLogits(response data.Column, logits []data.Column, classes []string) {
	var rows, right float64
	row, probabilities := make([]float64, len(classes)), true
	for i, y := range response.Values {
		for k, c := range logits { // a lone logit is the second class's against 0
			row[len(row)-len(logits)+k] = c.Values[i]
		}
		if math.IsNaN(y) || floats.HasNaN(row) {
			continue
		}
		if rows++; classes[floats.MaxIdx(row)] == response.Label(i) {
			right++
		}
		probabilities = probabilities && floats.Min(row) >= 0 && floats.Max(row) <= 1 && (len(logits) == 1 || math.Abs(floats.Sum(row)-1) < 0.01)
	}
	if rows == 0 {
		return
	}
	s.suspectAccuracy(right/rows, "its logits")
	if probabilities && s.Logits > 0 {
		s.warn("The logits look like probabilities, which scaling cannot calibrate well. Export what goes into the network's softmax or sigmoid.")
	}
}
