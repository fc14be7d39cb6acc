package stonet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
)

// Model is a fitted network with the coding of its columns. It never changes,
// and is safe for concurrent use.
type Model model.Handle

var errNoModel = errors.New("stonet: the model is not fitted; get one from Fit, Train or Load")

func (m *Model) fitted() *model.Model { return model.Open((*model.Handle)(m)) }

func sealModel(m *model.Model, err error) (*Model, error) {
	if err != nil {
		return nil, wrap(err)
	}
	return (*Model)(model.Seal(m)), nil
}

// Save writes m to one file, with all that Predict and Intervals need but none
// of the training rows. A failed save leaves an older file whole.
func (m *Model) Save(path string) error {
	if m.fitted() == nil {
		return errNoModel
	}
	if err := model.File.Save(path, m.fitted()); err != nil {
		return wrap(err)
	}
	return nil
}

// Load reads a model that this or an earlier release saved.
func Load(path string) (*Model, error) { return sealModel(model.Load(path)) }

// Selected returns the inputs that m uses, in the order of the data. After a
// dense fit or Train that is usually most of them, and no selection.
func (m *Model) Selected() []string {
	selected := []string{}
	if f := m.fitted(); f != nil {
		for _, j := range model.Used(f.Network, f.Coding) {
			selected = append(selected, f.Coding.Inputs[j].Name)
		}
	}
	return selected
}

// Importance returns that of every input, the most important first.
func (m *Model) Importance() []Importance {
	f := m.fitted()
	if f == nil {
		return nil
	}
	rms, mean := model.Importance(f.Gradient, f.Coding)
	ranked := make([]Importance, len(rms))
	for j, v := range f.Coding.Inputs {
		ranked[j] = Importance{Input: v.Name, RMS: rms[j], Mean: mean[j]}
	}
	slices.SortStableFunc(ranked, func(a, b Importance) int { return cmp.Compare(b.RMS, a.RMS) })
	return ranked
}

// Trace returns the errors during training.
func (m *Model) Trace() Trace {
	f := m.fitted()
	if f == nil {
		return Trace{}
	}
	name, factor := model.LossUnit(f.Coding)
	t := Trace{Loss: name}
	for _, mark := range f.Trace {
		t.Epoch, t.Train = append(t.Epoch, mark.Epoch), append(t.Train, factor*mark.Train)
		if f.Monitored {
			t.Validation = append(t.Validation, factor*mark.Monitor)
		}
	}
	return t
}

// Summary says what kind of fit m is and how it was reached, and tabulates the
// importance of the inputs that it uses.
func (m *Model) Summary() Summary {
	f := m.fitted()
	if f == nil {
		return Summary{Title: "A model that is not fitted"}
	}
	s := Summary{Title: f.Title, Notes: slices.Clone(f.Notes), Warnings: slices.Clone(f.Warnings), Facts: []Fact{
		{"Response", describeResponses(f)},
		{"Rows", strconv.Itoa(f.Rows)},
		{"Inputs used", fmt.Sprintf("%d of %d", len(m.Selected()), len(f.Coding.Inputs))},
		{"Network", describeNetwork(f)},
		{"Trained by", f.Training},
		{"Penalty", m.Config().Penalty.String()},
	}}
	if f.Choice != "" {
		s.Facts = append(s.Facts, Fact{"Chosen as", f.Choice})
	}
	s.Facts = append(s.Facts, Fact{"Convergence", verdict(f)}, trainingError(f), Fact{"Seed", strconv.FormatUint(f.Settings.Seed, 10)})
	if warning := overfitted(f); warning != "" {
		s.Warnings = append(s.Warnings, warning)
	}

	input, rms, mean := Column{Name: "input"}, Column{Name: "importance"}, Column{Name: "mean gradient"}
	for _, i := range m.Importance() {
		if i.RMS > 0 {
			input.Text, rms.Numbers, mean.Numbers = append(input.Text, i.Input), append(rms.Numbers, i.RMS), append(mean.Numbers, i.Mean)
		}
	}
	if input.Text != nil {
		s.Table = []Column{input, rms, mean}
	}
	return s
}

func (m *Model) String() string { return m.Summary().String() }

func responseNames(f *model.Model) []string { return variableNames(f.Coding.Outputs) }

func variableNames(variables []data.Variable) []string {
	names := make([]string, len(variables))
	for k, v := range variables {
		names[k] = v.Name
	}
	return names
}

func describeResponses(f *model.Model) string {
	names := strings.Join(responseNames(f), ", ")
	switch classes := f.Coding.Outputs[0].Levels; len(classes) {
	case 0:
		return names
	case 2:
		return fmt.Sprintf("%s (log-odds of %s against %s)", names, classes[1], classes[0])
	default:
		return fmt.Sprintf("%s (%d classes)", names, len(classes))
	}
}

func describeNetwork(f *model.Model) string {
	var widths []string
	for _, w := range f.Network.Widths() {
		widths = append(widths, strconv.Itoa(w))
	}
	shape := strings.Join(widths, "-") + ", " + string(f.Network.Activation)
	if len(f.Network.Inputs) == 0 {
		shape = "a constant"
	} else if f.Network.Depth() == 0 {
		shape = "no hidden layer"
	}
	return shape + ", " + number.Count(f.Network.Size(), "parameter")
}

func trainingError(f *model.Model) Fact {
	if f.Coding.Class() {
		return Fact{"Training cross-entropy", number.Format(f.Loss[0])}
	}
	rmse := make([]string, len(f.Loss))
	for k, v := range f.Coding.Outputs {
		rmse[k] = number.Format(v.Scale[0] * math.Sqrt(f.Loss[k]))
	}
	return Fact{"Training RMSE", strings.Join(rmse, ", ")}
}
