package viz

import (
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// markChoices marks the penalties that the path's rules chose, with one line
// for rules that agree.
func markChoices(f *figure.Figure, path *stonet.Path) {
	var penalties []float64
	rules := map[float64][]string{}
	for _, choice := range []struct {
		rule   string
		lambda float64
	}{{"lowest error", path.LambdaMin}, {"one SE", path.LambdaOneSE}, {"EBIC", path.LambdaEBIC}} {
		if !chosen(path, choice.lambda) {
			continue
		}
		if rules[choice.lambda] == nil {
			penalties = append(penalties, choice.lambda)
		}
		rules[choice.lambda] = append(rules[choice.lambda], choice.rule)
	}
	for _, lambda := range penalties {
		markOrNote(f, capitalize(strings.Join(rules[lambda], ", "))+": λ = "+number.Format(lambda), lambda)
	}
}

// chosen reports whether a rule's penalty is a choice. A path made by hand has
// zeros there, and no EBIC.
func chosen(path *stonet.Path, lambda float64) bool {
	return slices.Contains(path.Lambda, lambda) && (lambda > 0 || path.EBIC != nil)
}

// markOrNote marks x, or says under the chart what its axis has no place for.
func markOrNote(f *figure.Figure, name string, x float64) {
	if f.X.Scale.Shows(x) {
		f.Mark(name, figure.Rule{At: x, Upright: true})
	} else {
		f.Notes = append(f.Notes, name+".")
	}
}
