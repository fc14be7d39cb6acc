package causal

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// Config controls ATE. The zero value is a valid configuration.
type Config struct {
	Method Method // zero is StoNet
	Target Target // zero is AllRows

	// Treated and Control name the two arms to compare, as the data write them.
	// With "", the control is a level such as 0, false, "no" or "placebo", or else
	// the first, with a note; and the treated arm is the first of the others.
	Treated, Control string

	Level float64 // of the intervals; 0 means 0.95
	Clip  float64 // propensities are kept this far from 0 and 1; 0 means 0.01

	// Folds has each row judged by networks that were fitted to the other folds,
	// which all hold their share of every arm. 0 judges the rows by one fit to all.
	Folds int

	// Hidden holds the latent units of each layer; nil means 32, 16 and 8. The
	// treatment joins the second, and indicators of missing cells the third.
	Hidden []int

	Epochs  int     // passes over the rows in each run of training; 0 chooses
	Missing Missing // zero is MissingAtRandom

	Seed    uint64 // 0 is an ordinary seed, never the clock
	Workers int    // 0 means all cores; does not affect the result
}

// Method is a way to estimate an effect.
type Method int

// The methods. Those from DSE on are baselines, which compare two arms, fill
// missing cells with medians, and take no weights, groups, Folds, Hidden or Epochs.
const (
	StoNet          Method = iota // one network for the treatment and the outcome
	SeparateStoNets               // a network for each
	GivenValues                   // marks the results of AIPW; ATE does not take it
	DSE                           // double selection by the Lasso
	ARBE                          // approximate residual balancing
	LassoAIPW                     // the doubly robust estimate from a linear and a logistic Lasso
	TMLELasso                     // targeted maximum likelihood, from linear models
	TMLEEnsemble                  // the same from the Lasso and boosted trees
	XLearner                      // the X-learner, from random forests
	Dragonnet                     // a plain network with a head for each arm and one for the propensity
)

var methodNames = []string{
	"Causal-StoNet", "Separate StoNets", "AIPW from given values",
	"DSE", "ARBE", "Lasso AIPW", "TMLE (Lasso)", "TMLE (ensemble)", "X-learner", "Dragonnet",
}

func (m Method) String() string { return choiceName(methodNames, int(m)) }

func (m Method) stoNet() bool { return m == StoNet || m == SeparateStoNets }

// onTreated reports whether m can estimate the effect on the treated.
func (m Method) onTreated() bool { return m.stoNet() || m == LassoAIPW || m == GivenValues }

// Target is the rows that an effect is averaged over.
type Target int

// The targets.
const (
	AllRows     Target = iota // the average treatment effect
	TreatedRows               // the average effect on the treated; of the baselines, only LassoAIPW has it
)

var targetNames = []string{"all rows", "the treated"}

func (t Target) String() string { return choiceName(targetNames, int(t)) }

// Missing is what is done about missing covariates. A row without its treatment
// or outcome is dropped, with a note, unless the policy is RefuseMissing.
type Missing int

// The policies for missing covariates.
const (
	MissingAtRandom    Missing = iota // impute them in training; whether a cell is missing may depend on anything observed
	MissingNotAtRandom                // also model which cells are missing, which may then depend on their own values
	FillMissing                       // use the median or the commonest level, which leaves some confounding in
	DropMissing                       // leave the row out
	RefuseMissing                     // return an error that names the cell
)

var missingNames = []string{"at random", "not at random", "fill", "drop", "refuse"}

func (m Missing) String() string { return choiceName(missingNames, int(m)) }

func (m Missing) policy() data.Policy {
	switch m {
	case DropMissing:
		return data.Drop
	case RefuseMissing:
		return data.Refuse
	}
	return data.Impute
}

func choiceName(names []string, i int) string {
	if i < 0 || i >= len(names) {
		return fmt.Sprintf("unknown (%d)", i)
	}
	return names[i]
}

// resolve fills in the defaults and checks the result.
func (c Config) resolve() (Config, error) {
	c.Level, c.Clip, c.Hidden = cmp.Or(c.Level, 0.95), cmp.Or(c.Clip, 0.01), slices.Clone(c.Hidden)
	if c.Hidden == nil && c.Method.stoNet() {
		c.Hidden = []int{32, 16, 8}
	}
	return c, c.check()
}

func (c Config) check() error {
	switch {
	case c.Method < 0 || int(c.Method) >= len(methodNames):
		return fmt.Errorf("the Method setting is %s; use a constant such as causal.StoNet", c.Method)
	case c.Target != AllRows && c.Target != TreatedRows:
		return fmt.Errorf("the Target setting is %s; use AllRows or TreatedRows", c.Target)
	case c.Missing < 0 || c.Missing > RefuseMissing:
		return fmt.Errorf("the Missing setting is %s; use a constant such as causal.MissingAtRandom", c.Missing)
	case !(c.Level > 0 && c.Level < 1):
		return fmt.Errorf("the Level setting is %v; give a share between 0 and 1, such as 0.95", c.Level)
	case !(c.Clip >= 1e-12 && c.Clip < 0.5):
		return fmt.Errorf("the Clip setting is %v; give a propensity from 1e-12 to below 0.5, such as 0.01", c.Clip)
	case c.Folds < 0 || c.Folds == 1:
		return fmt.Errorf("the Folds setting is %d; give at least 2, or 0 for no cross-fitting", c.Folds)
	case c.Epochs < 0 || int64(c.Epochs) >= 1<<31:
		return fmt.Errorf("the Epochs setting is %d; give a positive number below 2³¹, or 0 for its default", c.Epochs)
	case c.Workers < 0:
		return fmt.Errorf("the Workers setting is %d; give a positive number, or 0 for all cores", c.Workers)
	case c.Method.stoNet():
		return c.checkHidden()
	case c.Folds != 0 || c.Hidden != nil || c.Epochs != 0 || c.Missing == MissingNotAtRandom:
		return fmt.Errorf("the settings Folds, Hidden, Epochs and MissingNotAtRandom apply to StoNets, not to %s; leave them out", c.Method)
	case c.Target == TreatedRows && !c.Method.onTreated():
		return fmt.Errorf("%s does not estimate the effect on the treated; leave Target out, or use a StoNet or LassoAIPW", c.Method)
	}
	return nil
}

func (c Config) checkHidden() error {
	switch {
	case len(c.Hidden) < 2 || slices.Min(c.Hidden) < 1:
		return fmt.Errorf("the Hidden setting is %v; give at least two layers, each with at least one unit, since the treatment joins the second", c.Hidden)
	case len(c.Hidden) < 3 && c.Missing == MissingNotAtRandom:
		return errors.New("MissingNotAtRandom puts its indicators in the third hidden layer; give Hidden at least three")
	}
	return nil
}

func (c Config) workers() int { return min(cmp.Or(c.Workers, runtime.GOMAXPROCS(0)), 1024) }

// imputes reports whether missing covariates are latent variables.
func (c Config) imputes() bool { return c.Method.stoNet() && c.Missing <= MissingNotAtRandom }
