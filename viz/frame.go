package viz

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/stonotes/stonotes/stonet"
)

// Frame returns the whole table of a result as a data frame, for [Scatter],
// [Line], [Histogram], [Box] and [HeatMap]. For numbers of your own, pass a
// [stonet.Summary]. If there is no table, the frame's Err says so, and so does
// any chart of it.
func Frame(result stonet.Result) dataframe.DataFrame {
	t := Table(result)
	if t.err != nil {
		return dataframe.DataFrame{Err: t.err}
	}
	if len(t.summary.Table) == 0 {
		return dataframe.DataFrame{Err: fmt.Errorf("viz: this %T has no table to make a frame of; give a result that shows one", result)}
	}
	var names []string
	columns := make([]series.Series, len(t.summary.Table))
	for j, c := range t.summary.Table {
		columns[j] = toSeries(c)
		// gota would rename the first of two alike too.
		for n := 2; slices.Contains(names, columns[j].Name); n++ {
			columns[j].Name = fmt.Sprintf("%s_%d", c.Name, n)
		}
		names = append(names, columns[j].Name)
	}
	return dataframe.New(columns...)
}

func toSeries(c stonet.Column) series.Series {
	if c.Text == nil {
		return series.New(c.Numbers, series.Float, c.Name)
	}
	s := series.New(c.Text, series.String, c.Name)
	for i := range c.Text {
		if missing(c, i) {
			s.Elem(i).Set(nil)
		}
	}
	return s
}

func checkFrame(frame dataframe.DataFrame) error {
	if frame.Err != nil {
		return fmt.Errorf("the frame carries an error: %w", frame.Err)
	}
	if frame.Nrow() == 0 {
		return errors.New("the frame has no rows; check the filter or the file that it came from")
	}
	return nil
}
