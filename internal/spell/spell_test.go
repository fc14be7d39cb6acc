package spell

import "testing"

func TestHint(t *testing.T) {
	known := []string{"weight", "age", "x"}
	for name, want := range map[string]string{
		"wieght": `did you mean "weight"?`,
		"aeg":    `did you mean "age"?`,
		"AGE":    `did you mean "age"?`,
		"z":      `choose from "weight", "age", "x"`,
		"income": `choose from "weight", "age", "x"`,
	} {
		if got := Hint(name, known); got != want {
			t.Errorf("Hint(%q) = %s, want %s", name, got, want)
		}
	}
}
