package engine

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Layer is one multivariate regression. Model files store its fields.
type Layer struct {
	In int       `json:"in"`
	W  []float64 `json:"weights"` // one row of In for each unit
	B  []float64 `json:"biases"`
}

// Row returns the weights into a unit.
func (l Layer) Row(unit int) []float64 { return l.W[unit*l.In:][:l.In] }

// apply sets y = b + Wu.
func (l Layer) apply(y, u []float64) {
	for j, b := range l.B {
		y[j] = b + floats.Dot(l.Row(j), u)
	}
}

// Network is the weights of a StoNet. Model files store its fields.
type Network struct {
	Inputs     []int      `json:"inputs"` // the columns of Rows.X that it reads, rising
	Layers     []Layer    `json:"layers"` // the hidden ones, then the output
	Activation Activation `json:"activation"`
	Visible    []Visible  `json:"visible,omitempty"`
}

// NewNetwork draws weights and biases uniformly on ±1/√fan-in. Without hidden
// layers it starts at zero, as there is no symmetry to break.
func NewNetwork(inputs, hidden []int, outputs int, a Activation, seed uint64) *Network {
	random := rand.New(rand.NewPCG(seed, 0))
	n := &Network{Inputs: slices.Clone(inputs), Activation: a}
	in := len(inputs)
	for _, out := range append(slices.Clone(hidden), outputs) {
		l := Layer{In: in, W: make([]float64, out*in), B: make([]float64, out)}
		if len(hidden) > 0 {
			for _, values := range [][]float64{l.W, l.B} {
				for k := range values {
					values[k] = (2*random.Float64() - 1) / math.Sqrt(float64(in))
				}
			}
		}
		n.Layers, in = append(n.Layers, l), out
	}
	return n
}

// Clone returns a copy that shares nothing with n.
func (n *Network) Clone() *Network {
	clone := &Network{Inputs: slices.Clone(n.Inputs), Activation: n.Activation, Visible: slices.Clone(n.Visible)}
	for _, l := range n.Layers {
		clone.Layers = append(clone.Layers, Layer{l.In, slices.Clone(l.W), slices.Clone(l.B)})
	}
	return clone
}

// Depth returns the number of hidden layers.
func (n *Network) Depth() int { return len(n.Layers) - 1 }

// Widths returns the number of inputs, then of units in each layer.
func (n *Network) Widths() []int {
	widths := []int{len(n.Inputs)}
	for _, l := range n.Layers {
		widths = append(widths, len(l.B))
	}
	return widths
}

// Size counts the biases and the non-zero weights.
func (n *Network) Size() int {
	size := 0
	for _, l := range n.Layers {
		size += len(l.B) + floats.Count(func(w float64) bool { return w != 0 }, l.W)
	}
	return size
}

// Parameters counts the biases and all weights.
func (n *Network) Parameters() int {
	count := 0
	for _, l := range n.Layers {
		count += len(l.B) + len(l.W)
	}
	return count
}

// parts lists all weights, then all biases: the order of every flat vector of parameters.
func (n *Network) parts() [][]float64 {
	parts := make([][]float64, 2*len(n.Layers))
	for i, l := range n.Layers {
		parts[i], parts[len(n.Layers)+i] = l.W, l.B
	}
	return parts
}

// Check reports whether a network read from a file can be run on rows with the
// given numbers of coded inputs and outputs.
func (n *Network) Check(columns, outputs int) error {
	if n == nil || len(n.Layers) == 0 || !slices.Contains([]Activation{Tanh, ReLU, Sigmoid, Softplus, Identity}, n.Activation) {
		return errors.New("the network has no layers or an unknown activation")
	}
	for k, column := range n.Inputs {
		if column < 0 || column >= columns || k > 0 && column <= n.Inputs[k-1] {
			return errors.New("the network reads inputs that the coding does not have")
		}
	}
	in := len(n.Inputs)
	for i, l := range n.Layers {
		if l.In != in || len(l.B) == 0 || len(l.W) != in*len(l.B) || i == n.Depth() && len(l.B) != outputs {
			return fmt.Errorf("layer %d has the wrong size", i+1)
		}
		in = len(l.B)
	}
	return n.checkVisible()
}
