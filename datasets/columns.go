package datasets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/table"
)

// Columns gives the columns of a table their roles, by name. A column has one
// role at most.
type Columns struct {
	Response       string   // "" means that the rows are to be predicted
	OtherResponses []string // further responses, modelled together with Response
	Treatment      string   // "" means none
	Group          string   // rows with the same value stay together in splits and folds; "" means none
	Weight         string   // numbers that multiply the rows' losses, such as sampling weights; "" weighs all alike

	Predictors []string // nil means every column with no other role, except row names
	Exclude    []string // columns to leave out of that

	// Text and booleans are categories, and so is a response with exactly two
	// values. These lists overrule that.
	Categorical, Numeric []string
}

func (cols Columns) responses() []string {
	if cols.Response == "" {
		return nil
	}
	return append([]string{cols.Response}, cols.OtherResponses...)
}

// roles checks cols against t, and returns the role of each column that it names.
func (cols Columns) roles(t *table.Table) (map[string]string, error) {
	if cols.Response == "" && len(cols.OtherResponses) > 0 {
		return nil, errors.New("there are OtherResponses but no Response; name the first in Columns.Response")
	}
	roles := map[string]string{}
	for _, list := range []struct {
		role  string
		names []string
	}{
		{"response", cols.responses()},
		{"treatment", optional(cols.Treatment)},
		{"group", optional(cols.Group)},
		{"weight", optional(cols.Weight)},
		{"covariate", cols.Predictors},
		{"excluded", cols.Exclude},
	} {
		role := list.role
		if role == "covariate" && cols.Treatment == "" {
			role = "predictor"
		}
		for _, name := range list.names {
			if _, err := t.Column(name); err != nil {
				return nil, err
			}
			switch old := roles[name]; {
			case old == "", role == "excluded" && (old == role || old == "group" || old == "weight"):
			case old == role:
				return nil, fmt.Errorf("%q is listed twice as %s; list it once", name, role)
			default:
				return nil, fmt.Errorf("%q is both %s and %s; give it one role in Columns", name, old, role)
			}
			roles[name] = role
		}
	}
	return roles, cols.checkKinds(t)
}

func (cols Columns) checkKinds(t *table.Table) error {
	for _, name := range slices.Concat(cols.Categorical, cols.Numeric) {
		if _, err := t.Column(name); err != nil {
			return err
		}
		if slices.Contains(cols.Categorical, name) && slices.Contains(cols.Numeric, name) {
			return fmt.Errorf("%q is in both Columns.Categorical and Columns.Numeric; keep it in one", name)
		}
	}
	return nil
}

func optional(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}
