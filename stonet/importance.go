package stonet

// Importance says how much the fitted function depends on one input, by its
// gradient over the training rows. The unit is that of the response per standard
// deviation of the input; for classes it is log-odds, and for several responses
// their standard deviations.
type Importance struct {
	Input string

	// RMS is the root mean square of the gradient, over all outputs and, for a
	// category, all its levels. It is zero only if the input has no effect.
	RMS float64

	// Mean is the signed mean gradient (Liang, 2024, Figure 3), of the first
	// output and a category's most important level. It gives the direction of an
	// effect, but is near zero for an input whose effects cancel.
	Mean float64
}
