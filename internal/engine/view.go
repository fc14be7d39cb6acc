package engine

import "github.com/stonotes/stonotes/internal/engine/vec"

// View is Subset without a copy of the inputs, which stay in r. Its X holds only
// the number of columns; a Job, Evaluate and Subset reach the rows through input.
// A copy of it that is given another X is no longer a view.
func (r *Rows) View(rows []int) *Rows {
	rest := *r
	rest.X = vec.Matrix{}
	view := rest.Subset(rows)
	view.X, view.whole, view.places = vec.Matrix{Cols: r.X.Cols}, r, rows
	return view
}

func (r *Rows) isView() bool { return r.whole != nil && r.X.Rows == 0 }

// input returns the coded inputs of observation i.
func (r *Rows) input(i int) []float32 {
	if r.isView() {
		return r.whole.input(r.places[i])
	}
	return r.X.Row(i)
}
