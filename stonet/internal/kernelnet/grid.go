package kernelnet

import "math"

// place is a point of a logarithmic grid, in steps from the usual values of the
// kernel's γ and of a second setting that lets the fit follow the data more closely.
type place struct{ gamma, slack int }

const (
	gridStep  = 2.5
	gridReach = 5 // steps to either side
)

// onGrid returns the factor that some steps make.
func onGrid(steps int) float64 { return math.Pow(gridStep, float64(steps)) }

// descend walks from the middle of the grid, along the axes that are free, while a
// step lowers the loss. A smoother kernel needs more slack to fit as closely, so it
// also steps along that valley. loss is called once for each place that is tried.
func descend(freeGamma, freeSlack bool, loss func(gamma, slack int) (float64, error)) (best place, err error) {
	const worthwhile = 0.005 // the share of the loss that a step must gain
	least, err := loss(0, 0)
	steps, tried := []place{{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, 1}, {1, -1}}, map[place]bool{{}: true}
	for k, failed := 0, 0; failed < len(steps) && err == nil; {
		next, value := place{best.gamma + steps[k].gamma, best.slack + steps[k].slack}, math.Inf(1)
		inside := max(next.gamma, -next.gamma, next.slack, -next.slack) <= gridReach
		if inside && !tried[next] && (freeGamma || next.gamma == 0) && (freeSlack || next.slack == 0) {
			tried[next] = true
			value, err = loss(next.gamma, next.slack)
		}
		if value < (1-worthwhile)*least {
			best, least, failed = next, value, 0
		} else {
			k, failed = (k+1)%len(steps), failed+1
		}
	}
	return best, err
}
