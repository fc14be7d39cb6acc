package post

import (
	"fmt"
	"math"
	"strconv"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
)

// Calibration is how well probabilities agree with the classes that were observed.
type Calibration struct {
	Rows     int
	Accuracy float64 // the share of rows whose likeliest class is right
	NLL      float64 // the mean of −ln p of the observed class
	Brier    float64 // the mean over rows of Σ(p − y)² over all classes, from 0 to 2

	// ECE is the mean over rows of the gap between Probability and Share in the
	// row's bin. ChanceECE is about what luck alone would make it on as many rows,
	// were the probabilities exact.
	ECE, ChanceECE float64
	Definition     Definition
	Bins           []Bin
}

// Bin holds the rows whose probability lies above Lower, and at most at Upper.
// The first bin also holds 0.
type Bin struct {
	Lower, Upper float64
	Rows         int
	Probability  float64 // their mean; NaN in an empty bin, as is Share
	Share        float64 // of the rows in which the event came true
}

// Summary gives the measures, names the ECE's definition and tabulates the bins that hold rows.
func (c *Calibration) Summary() stonet.Summary {
	if c == nil || c.Rows == 0 {
		return stonet.Summary{}
	}
	s := stonet.Summary{Title: "Calibration", Facts: []stonet.Fact{
		{Name: "Rows", Value: strconv.Itoa(c.Rows)},
		{Name: "Accuracy", Value: number.Percent(c.Accuracy)},
		{Name: "NLL", Value: number.Format(c.NLL)},
		{Name: "Brier score", Value: number.Format(c.Brier)},
		{Name: "ECE", Value: fmt.Sprintf("%s (%s, %s of equal width)", number.Format(c.ECE), c.Definition, number.Count(len(c.Bins), "bin"))},
		{Name: "ECE by chance", Value: fmt.Sprintf("about %.2g", c.ChanceECE)},
	}, Table: []stonet.Column{{Name: "above"}, {Name: "up to"}, {Name: "rows"}, {Name: "mean probability"}, {Name: "observed share"}}}
	for _, b := range c.Bins {
		for k, v := range []float64{b.Lower, b.Upper, float64(b.Rows), b.Probability, b.Share} {
			if b.Rows > 0 {
				s.Table[k].Numbers = append(s.Table[k].Numbers, v)
			}
		}
	}
	if math.IsInf(c.NLL, 0) {
		s.Warnings = []string{"The NLL is infinite: an observed class had probability 0, or is unknown to the model. Compare by the Brier score, which is bounded."}
	}
	return s
}

func (c *Calibration) String() string { return c.Summary().String() }
