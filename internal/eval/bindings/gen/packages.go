package main

const module = "github.com/stonotes/stonotes/"

// preloaded packages need no import in a cell. To bind one more, add its line
// and run go generate.
var preloaded = []string{
	module + "datasets",
	module + "kernel/display",
	module + "stonet",
	module + "stonet/baseline",
	module + "stonet/causal",
	module + "stonet/kstonet",
	module + "stonet/modular",
	module + "stonet/post",
	module + "stonet/sdr",
	module + "viz",
	"github.com/go-gota/gota/dataframe",
	"github.com/go-gota/gota/series",
	"gonum.org/v1/gonum/mat",
	"gonum.org/v1/gonum/stat",
	"gonum.org/v1/plot",
	"gonum.org/v1/plot/plotter",
}

// importable packages need an import.
var importable = []string{
	"gonum.org/v1/gonum/floats",
	"gonum.org/v1/gonum/optimize",
	"gonum.org/v1/gonum/stat/distmv",
	"gonum.org/v1/gonum/stat/distuv",
	"gonum.org/v1/plot/font",
	"gonum.org/v1/plot/palette",
	"gonum.org/v1/plot/plotutil",
	"gonum.org/v1/plot/text",
	"gonum.org/v1/plot/vg",
	"gonum.org/v1/plot/vg/draw",
	"gonum.org/v1/plot/vg/vgimg",
	// ixgo would interpret all or part of these, and their values could then
	// not be passed to compiled code.
	"log",
	"math/rand/v2",
}
