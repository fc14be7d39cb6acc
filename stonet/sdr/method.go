package sdr

import (
	"fmt"

	"github.com/stonotes/stonotes/stonet/sdr/internal/reduce"
)

// Method is a way to reduce the predictors. Below, n counts the rows, p the
// predictors and m the Landmarks.
type Method int

// The methods. Each tunes, on the training rows, the settings that Config leaves at zero.
const (
	// StoNet takes the last hidden layer of a StoNet (Liang, Sun and Liang, 2022).
	StoNet Method = iota

	// PCA takes the principal components, and ignores the response.
	PCA

	// SIR is sliced inverse regression (Li, 1991). It is linear, finds at most one
	// direction fewer than there are classes or slices, and misses symmetric effects.
	SIR

	// SAVE is sliced average variance estimation (Cook and Weisberg, 1991). It is
	// linear and sees symmetric effects, but needs more rows than SIR.
	SAVE

	// GSIR is SIR under a Gaussian kernel (Lee, Li and Chiaromonte, 2013). It would
	// cost n³, so above 200 rows it expands the kernel on a sample, for n·m².
	GSIR

	// GSAVE is SAVE under a Gaussian kernel, from the same source and at the same cost.
	GSAVE

	// KDR is kernel dimension reduction (Fukumizu, Bach and Jordan, 2009), a search
	// for a linear projection. Each step would cost n³, so above 100 rows it expands
	// the kernel on a sample, for n·m². It searches on at most 5,000 rows.
	KDR

	// LSMIE searches for the linear projection of most squared-loss mutual
	// information (Suzuki and Sugiyama, 2013), within the same limits as KDR.
	LSMIE

	// Autoencoder takes the middle layer of a network that reproduces the
	// predictors. It is trained by back-propagation, and ignores the response.
	Autoencoder

	// Bottleneck takes the first layer of a network p-Dim-512-1 that is trained by
	// back-propagation: the linear model y = g(Bᵀx) of Kapla, Fertl and Bura (2022),
	// from a random start rather than from their first stage.
	Bottleneck
)

var methods = [...]struct {
	name                  string
	fit                   reduce.Method
	network, unsupervised bool
}{
	StoNet:      {name: "StoNet", fit: reduce.StoNet, network: true},
	PCA:         {name: "PCA", fit: reduce.PCA, unsupervised: true},
	SIR:         {name: "SIR", fit: reduce.SIR},
	SAVE:        {name: "SAVE", fit: reduce.SAVE},
	GSIR:        {name: "GSIR", fit: reduce.GSIR},
	GSAVE:       {name: "GSAVE", fit: reduce.GSAVE},
	KDR:         {name: "KDR", fit: reduce.KDR},
	LSMIE:       {name: "LSMIE", fit: reduce.LSMIE},
	Autoencoder: {name: "Autoencoder", fit: reduce.Autoencoder, network: true, unsupervised: true},
	Bottleneck:  {name: "Bottleneck", fit: reduce.Bottleneck, network: true},
}

func (m Method) known() bool { return m >= 0 && int(m) < len(methods) }

func (m Method) String() string {
	if !m.known() {
		return fmt.Sprintf("Method(%d)", int(m))
	}
	return methods[m].name
}
