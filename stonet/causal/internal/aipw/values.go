package aipw

// Values holds, for each arm and in it each row, the probability of that arm
// and the mean outcome under it. A baseline may lack either.
type Values struct {
	Propensity [][]float64 `json:"propensity,omitempty"`
	Mean       [][]float64 `json:"mean,omitempty"`
}

// TwoArms takes over the propensity of the treated arm and the means of both. Any may be nil.
func TwoArms(propensity, control, treated []float64) Values {
	var v Values
	if control != nil && treated != nil {
		v.Mean = [][]float64{control, treated}
	}
	if propensity != nil {
		v.Propensity = [][]float64{make([]float64, len(propensity)), propensity}
		for i, p := range propensity {
			v.Propensity[0][i] = 1 - p
		}
	}
	return v
}

// Gather joins the completions of some parts of a table, given the rows of each.
// A part without missing cells has one, which then serves for all.
func Gather(parts [][]Values, rows [][]int, total int) []Values {
	count, arms := 0, len(parts[0][0].Mean)
	for _, part := range parts {
		count = max(count, len(part))
	}
	whole := make([]Values, count)
	for k := range whole {
		whole[k] = Values{newColumns(arms, total), newColumns(arms, total)}
		for p, part := range parts {
			v := part[k%len(part)]
			for arm := range arms {
				for at, i := range rows[p] {
					whole[k].Propensity[arm][i], whole[k].Mean[arm][i] = v.Propensity[arm][at], v.Mean[arm][at]
				}
			}
		}
	}
	return whole
}

func newColumns(count, rows int) [][]float64 {
	columns := make([][]float64, count)
	for k := range columns {
		columns[k] = make([]float64, rows)
	}
	return columns
}
