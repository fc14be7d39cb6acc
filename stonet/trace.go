package stonet

// Trace is the error of the noise-free network during training: the MSE path.
// For a model from Fit it follows the runs that led to that model, so it jumps
// where the penalty rose or weights were cut.
type Trace struct {
	// Loss names the error: "MSE" in the response's units, "standardized MSE"
	// averaged over several responses, or "cross-entropy".
	Loss string

	Epoch      []float64 // passes over the training rows so far
	Train      []float64 // error on the training rows, or on 4,096 of them if there are more
	Validation []float64 // error on Config.Monitor; nil without it
}

// Summary tabulates the trace.
func (t Trace) Summary() Summary {
	table := append([]Column{{Name: "epoch", Numbers: t.Epoch}}, lossColumns(t.Loss, t.Train, t.Validation)...)
	return Summary{Title: "Training trace", Table: cloneTable(table)}
}

func (t Trace) String() string { return t.Summary().String() }

func lossColumns(loss string, train, validation []float64) []Column {
	columns := []Column{{Name: "training " + loss, Numbers: train}}
	if validation != nil {
		columns = append(columns, Column{Name: "held-out " + loss, Numbers: validation})
	}
	return columns
}
