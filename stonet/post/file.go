package post

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/store"
)

// form says what a model's network does. Files store its name.
type form string

const (
	direct   form = "direct"      // it takes the features to the means or logits
	scaled   form = "scaled"      // it takes the features and leading logits to g; if there is none, g is 0
	mapped   form = "mapped"      // it takes the logits to new ones
	tempered form = "temperature" // there is none
)

// fitted is the content of a Model, and of its file.
type fitted struct {
	Title string `json:"title"`
	Build string `json:"build"` // the version and vector kernels that fitted it
	Form  form   `json:"form"`
	Rows  int    `json:"rows"`

	Coding      *data.Coding    `json:"coding"`
	Logits      int             `json:"logits,omitempty"` // how many of the inputs, the last ones, are logits
	Lead        []standard      `json:"lead,omitempty"`
	Network     *engine.Network `json:"network,omitempty"`
	Temperature float64         `json:"temperature"`

	Moments  []engine.Moments `json:"moments,omitempty"` // empty for classes, as is Residual
	Residual model.Residual   `json:"residual,omitzero"`

	Facts    []fact   `json:"facts,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

type fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

var file = store.Format[fitted]{Kind: "post-model", Version: 1}

// Save writes m to one file, without the network that gave its features. A failed
// save leaves an older file whole.
func (m *Model) Save(path string) error {
	if m.empty() {
		return errNoModel
	}
	if err := file.Save(path, m.fitted); err != nil {
		return wrap(err)
	}
	return nil
}

// Load reads a model that this or an earlier release saved.
func Load(path string) (*Model, error) {
	f, err := file.Load(path)
	if err != nil {
		return nil, wrap(err)
	}
	if err := f.check(); err != nil {
		return nil, fmt.Errorf("post: %s: %w", path, store.Damaged(err))
	}
	return &Model{f}, nil
}

// check reports whether the parts of a file fit together.
func (f *fitted) check() error {
	if err := f.Coding.Check(); err != nil {
		return err
	}
	classes, features := len(f.Coding.Classes), data.Width(f.Coding.Inputs)-f.Logits
	logitsFit := classes > 0 && features >= 0 && (f.Logits == classes || f.Logits == 1 && classes == 2)
	switch {
	case f.Rows < 2 || !(f.Temperature > 0):
		return errors.New("the rows or the temperature are not positive")
	case f.Form == direct && f.Logits == 0:
		if err := f.Network.Check(features, data.Width(f.Coding.Outputs)); err != nil || classes > 0 {
			return err
		}
		return f.checkResidual()
	case !logitsFit:
		return errors.New("the logits do not match the classes")
	case f.Form == mapped:
		return f.Network.Check(classes, classes)
	case f.Network == nil && (f.Form == tempered || f.Form == scaled):
		return nil
	case f.Form != scaled:
		return errors.New("the form is unknown, or has no use for a network")
	case len(f.Lead) > classes || slices.ContainsFunc(f.Lead, func(s standard) bool { return !(s.Scale > 0) }):
		return errors.New("the coding of the leading logits is inconsistent")
	}
	return f.Network.Check(features+len(f.Lead), 1)
}

func (f *fitted) checkResidual() error {
	r, responses := f.Residual, len(f.Coding.Outputs)
	if len(r.Variance) != responses || slices.Min(r.Variance) <= 0 || r.Freedom < 1 || len(r.Misses) != 0 && len(r.Misses) != responses {
		return errors.New("the held-out errors do not match the responses")
	}
	return f.Network.CheckMoments(f.Moments)
}
