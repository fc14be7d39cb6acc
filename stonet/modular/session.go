package modular

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/progress"
)

// session is one set of training rows, coded and dealt for tuning.
type session struct {
	Config
	coding *data.Learned // of X and the response
	all    intermediate  // before screening
	z      intermediate
	rows   *engine.Rows // with the units of z in Side
	parts  []part       // empty if there are too few rows or groups to hold any out
	task   *progress.Task
	label  string // goes before the names of the stages
}

// part is one round of validation. Its columns of Z were screened on its own
// training rows, since the held-out ones would otherwise flatter them.
type part struct{ train, held *engine.Rows }

func begin(ctx context.Context, set *data.Set, cfg Config, task *progress.Task) (*session, error) {
	if set.Rows == 0 {
		return nil, data.ErrNoRows
	}
	if err := cmp.Or(ctx.Err(), cfg.check(set.Class)); err != nil {
		return nil, err
	}
	x, z, err := separate(set, cfg.Intermediate)
	if err != nil {
		return nil, err
	}
	s := &session{Config: cfg, task: task}
	s.Workers = workers(cfg.Workers)
	if s.coding, err = data.Learn(ctx, x, cfg.settings().Missing, false); err != nil {
		return nil, err
	}
	if len(s.coding.Kept) < set.Rows {
		set, z = set.Subset(s.coding.Kept), z.Subset(s.coding.Kept)
	}
	if s.all, err = learnIntermediate(ctx, z); err != nil {
		return nil, err
	}
	if err := s.checkMemory(); err != nil {
		return nil, err
	}
	rows, _, err := labelledRows(ctx, s.coding.Coding, s.all, set)
	if err != nil {
		return nil, err
	}

	units := s.all.screen(rows, s.Screen)
	s.z, s.rows = s.all.only(units), measuring(rows, units)
	for _, held := range heldOut(s.coding.Set, s.Seed) {
		train := rows.Subset(s.coding.Set.Complement(held))
		units := s.all.screen(train, s.Screen)
		s.parts = append(s.parts, part{measuring(train, units), measuring(rows.Subset(held), units)})
	}
	return s, nil
}

func workers(given int) int { return min(cmp.Or(given, runtime.GOMAXPROCS(0)), 1024) }

// heldOut returns the rows that each part holds out: three folds, or a single
// fifth once that is precise enough.
func heldOut(s *data.Set, seed uint64) [][]int {
	const fewest, plenty, mostHeld = 15, 1000, 2000
	p := data.Partition{Seed: seed}
	folds := s.Folds(3, p)
	if s.Rows >= plenty {
		if _, held := s.Split(min(0.2, mostHeld/float64(s.Rows)), p); len(held) >= plenty/10 {
			folds = [][]int{held}
		}
	}
	return slices.DeleteFunc(folds, func(held []int) bool {
		return s.Rows < fewest || len(held) == 0 || s.Rows-len(held) < fewest/3
	})
}

func (s *session) checkMemory() error {
	const (
		copies    = 8    // of the float32 rows: whole, in parts, and joined for the plain networks
		perWeight = 64   // bytes, with the gradient, the optimizer's state and float64 copies
		perUnit   = 8192 // bytes of a block's working memory
		atOnce    = 3    // runs
	)
	inputs, units, outputs := data.Width(s.coding.Inputs), s.all.units(), data.Width(s.coding.Outputs)
	bytes := copies * 4 * float64(s.coding.Set.Rows) * float64(inputs+units+outputs)
	if s.Screen > 0 {
		units = min(units, s.Screen)
	}
	for _, m := range []struct {
		Module
		in, out int
	}{{s.First, inputs, units}, {s.Second, units, outputs}} {
		largest := 0.0
		for _, hidden := range m.sizes(m.out) {
			size, in := 0.0, float64(m.in)
			for _, out := range append(slices.Clone(hidden), m.out) {
				size, in = size+(perWeight*in+perUnit)*float64(out), float64(out)
			}
			largest = max(largest, size)
		}
		bytes += atOnce * largest
	}
	if err := memory.Check(bytes, "fitting the two modules"); err != nil {
		return fmt.Errorf("%w; use smaller Hidden layers, Screen, or fewer rows or columns", err)
	}
	return nil
}
