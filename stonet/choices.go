package stonet

import (
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// Trainer is a way to train a StoNet. Each imputes the latent layers.
type Trainer int

// The trainers.
const (
	SGHMC Trainer = iota // impute a mini-batch by Hamiltonian dynamics, then take a gradient step (Eq. 10)
	SGLD                 // the same by Langevin dynamics, without momentum
	IRO                  // impute all rows, then refit every unit by the Lasso (Eq. 5)
)

var trainers = []model.Trainer{model.SGHMC, model.SGLD, model.IRO}

func (t Trainer) String() string { return choiceName(trainers, int(t)) }

// Activation is the function ψ between layers.
type Activation int

// The activations.
const (
	Tanh Activation = iota
	ReLU
	Sigmoid
	Softplus
)

var activations = []engine.Activation{engine.Tanh, engine.ReLU, engine.Sigmoid, engine.Softplus}

func (a Activation) String() string { return choiceName(activations, int(a)) }

// Missing is what a model does about missing cells, in fitting and prediction alike.
type Missing int

// The policies for missing cells.
const (
	RefuseMissing Missing = iota // return an error that names the cell
	DropMissing                  // leave the row out of the fit; predict NaN for it, with a warning
	ImputeMissing                // use the training median or commonest level; a row without its response is not fitted
)

var policies = []data.Policy{data.Refuse, data.Drop, data.Impute}

func (m Missing) String() string { return choiceName(policies, int(m)) }

func choiceName[T ~string](names []T, i int) string {
	if i < 0 || i >= len(names) {
		return fmt.Sprintf("unknown (%d)", i)
	}
	return string(names[i])
}
