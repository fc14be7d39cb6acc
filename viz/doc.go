// Package viz draws StoNet results as charts and tables.
//
// A [Chart] is a description that is drawn when a notebook shows it or a program
// saves it, so the functions that make one return no error:
//
//	err := viz.SelectionPath(path).Title("Blood pressure").Save("path.pdf")
//
// Input that cannot be drawn gives an error at that point. Input that can be
// drawn only in part, such as a curve with missing values, gives a chart with a
// note under it that says what was left out.
//
// [Scatter], [Line], [Histogram], [Box] and [HeatMap] draw the columns of a data
// frame, which [Frame] makes of any result.
//
// [Table] renders any result as HTML, text, CSV or LaTeX.
package viz
