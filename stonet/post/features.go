package post

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

const (
	trainingRowsRemedy = "A network is too sure of rows that it has seen, and so is whatever is calibrated on them. Calibrate on other rows."
	trainingRows       = "These look like the network's own training rows, all or in part. " + trainingRowsRemedy
)

// Features returns d with its predictors replaced by the last hidden layer of a
// network, such as that of baseline.DNN, in the columns h1, h2, …. For a class
// they are followed by the logits, as logit_a, logit_b, …. The responses, groups
// and weights stay, and a row that the network drops has missing features.
//
// If d seems to hold the network's training rows, the result notes it, and Fit warns.
func Features(ctx context.Context, network *stonet.Model, d *stonet.Data) (*stonet.Data, error) {
	m := system.Fitted(network)
	switch {
	case m == nil:
		return nil, errors.New("post: the network is not fitted; get one from baseline.DNN, stonet.Fit or stonet.Load")
	case m.Network.Depth() == 0:
		return nil, errors.New("post: the model has no hidden layer to take features from; give a network, or give the rows to Fit as they are")
	case d.Len() == 0:
		return nil, wrap(data.ErrNoRows)
	}
	set := *system.Set(d)
	rows, err := m.Coding.Match(&set)
	if err != nil {
		return nil, wrap(err)
	}
	names := featureNames(m)
	columns, err := eachRow(ctx, rows, len(names), func() func(to, x []float64) { return lastLayers(m) })
	if err != nil {
		return nil, wrap(err)
	}
	set.Predictors, set.Notes = nil, slices.Concat(set.Notes, rows.Notes, rows.Warnings)
	for j, name := range names {
		if slices.Contains(data.Names(set.Responses), name) || set.Treatment != nil && set.Treatment.Name == name {
			return nil, fmt.Errorf("post: the column %q has the name of a feature; rename it", name)
		}
		set.Predictors = append(set.Predictors, data.Column{Name: name, Values: columns[j]})
	}
	if at := slices.Index(data.Names(set.Responses), m.Coding.Outputs[0].Name); at >= 0 && m.Coding.Class() {
		set.Class, set.Responses = true, []data.Column{recode(set.Responses[at], rows)}
	}
	if sameMeans(m, rows, set.Weights) || sameExtremes(rows) {
		set.Notes = append(set.Notes, trainingRows)
	}
	return system.Data(&set), nil
}

func featureNames(m *model.Model) []string {
	var names []string
	for j := range m.Network.Layers[m.Network.Depth()].In {
		names = append(names, "h"+strconv.Itoa(j+1))
	}
	for _, class := range m.Coding.Outputs[0].Levels {
		names = append(names, "logit_"+class)
	}
	return names
}

// lastLayers returns a function that gives the features of a coded row, then its logits.
func lastLayers(m *model.Model) func(to, x []float64) {
	below, last := *m.Network, m.Network.Layers[m.Network.Depth()]
	below.Layers = below.Layers[:m.Network.Depth()]
	hidden, whole := below.NewPass(), m.Network.NewPass()
	return func(to, x []float64) {
		for j, y := range hidden.Forward(x) {
			to[j], _ = m.Network.Activation.At(y)
		}
		if m.Coding.Class() { // of two classes, the first has the logit 0
			copy(to[len(to)-len(last.B):], whole.Forward(x))
		}
	}
}

// recode gives a response the network's classes in the network's order, and after
// them any that the network does not know.
func recode(response data.Column, rows *data.Matched) data.Column {
	c := data.Column{Name: response.Name, Levels: slices.Clone(rows.Outputs[0].Levels), Values: slices.Clone(rows.Observed[0])}
	for i, class := range c.Values {
		if class != data.UnknownClass {
			continue
		}
		if !slices.Contains(c.Levels, response.Label(i)) {
			c.Levels = append(c.Levels, response.Label(i))
		}
		c.Values[i] = float64(slices.Index(c.Levels, response.Label(i)))
	}
	return c
}

// sameMeans reports whether the rows are as many as the training rows, with the
// same mean in most inputs.
func sameMeans(m *model.Model, rows *data.Matched, weights []float64) bool {
	same := 0
	for j, v := range rows.Inputs {
		values := slices.Clone(rows.Input(j).Values)
		for i := 0; v.Levels != nil && i < len(values); i++ {
			if values[i] = 0; rows.Input(j).Values[i] == float64(v.FirstLevel()) {
				values[i] = 1
			}
		}
		if math.Abs(stat.Mean(values, weights)-v.Center[0]) < 1e-9*v.Scale[0] {
			same++
		}
	}
	return rows.Rows == m.Rows && 2*same > len(rows.Inputs)
}

// sameExtremes reports whether the rows hold a good share of the training rows'
// least and greatest values. In a column without ties, that is no coincidence.
func sameExtremes(rows *data.Matched) bool {
	const leastRows = 50
	extremes, shared := 0, 0
	for j, v := range rows.Inputs {
		column := rows.Input(j)
		if values := column.Distinct(); v.Levels == nil && len(values) == rows.Rows {
			for _, extreme := range []float64{v.Least, v.Most} {
				if extremes++; slices.Contains(values, extreme) {
					shared++
				}
			}
		}
	}
	return rows.Rows >= leastRows && shared >= 2 && 4*shared >= extremes
}
