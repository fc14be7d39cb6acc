package sample

import (
	"slices"
	"strings"
)

// The marks of a control arm, in lower case: a whole label, its first word, or any of its words.
var (
	controlLabels = []string{"false", "none", "off", "absent", "negative", "baseline", "reference"}
	controlStarts = []string{"0", "no", "non", "not", "never", "without", "usual", "standard"}
	controlWords  = []string{"control", "controls", "ctrl", "comparison", "placebo", "sham", "vehicle", "waitlist", "untreated", "unexposed"}
)

// guessControl returns the place of the label that reads most like a control, or
// else 0. It is sure if no other label reads as much like one.
func guessControl(labels []string) (at int, sure bool) {
	words := make([][]string, len(labels))
	for k, label := range labels {
		words[k] = strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return strings.ContainsRune(" \t_-()", r) })
	}
	scores := make([]int, len(labels))
	for k := range scores {
		scores[k] = likeControl(words[k], words)
	}
	best := slices.Max(scores)
	at = slices.Index(scores, best)
	return at, !slices.Contains(scores[at+1:], best)
}

// likeControl ranks the words of a label, given those of all labels.
func likeControl(label []string, all [][]string) int {
	marks := func(word string) bool { return slices.Contains(controlWords, word) }
	switch whole := strings.Join(label, ""); {
	case len(label) == 0:
		return 0
	case denies(whole, all), slices.Contains(slices.Concat(controlLabels, controlStarts, controlWords), whole):
		return 3
	case len(all) == 2 && (whole == "f" || whole == "n"): // among more arms, letters only count them
		return 2
	case slices.Contains(controlStarts, label[0]), slices.ContainsFunc(label, marks):
		return 1
	}
	return 0
}

// denies reports whether a label is another's opposite, as "non-smoker" and "inactive" may be.
func denies(whole string, all [][]string) bool {
	return slices.ContainsFunc(all, func(other []string) bool {
		prefix, ok := strings.CutSuffix(whole, strings.Join(other, ""))
		return ok && slices.Contains([]string{"no", "non", "not", "un", "in"}, prefix)
	})
}
