package data

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Partition says how rows are dealt to the parts of a split.
type Partition struct {
	Strata *Column // spread evenly over the parts; nil uses a class response, if any
	Seed   uint64
}

// Split deals about testShare of the rows to test and the rest to train, each
// in rising order. Groups stay whole. Either side may come out empty.
func (s *Set) Split(testShare float64, p Partition) (train, test []int) {
	train = make([]int, 0, s.Rows) // growing it would leave five times as much garbage
	for _, unit := range s.deck(p) {
		// Taking a unit whenever that brings the running share closer to the
		// target keeps every stretch of the deck, and so every stratum, in proportion.
		target := testShare * float64(len(train)+len(test)+len(unit))
		if float64(len(test))+float64(len(unit))/2 <= target {
			test = append(test, unit...)
		} else {
			train = append(train, unit...)
		}
	}
	slices.Sort(train)
	slices.Sort(test)
	return train, test
}

// CoverLevels moves to train the first test row of each level or class that train
// lacks, since a model can predict neither for a level nor of a class that it never
// saw. It leaves groups alone, and a split that would lose half of its test rows.
func (s *Set) CoverLevels(train, test []int) (newTrain, newTest []int) {
	if s.Groups != nil {
		return train, test
	}
	newTrain, newTest = slices.Clone(train), slices.Clone(test)
	categories := slices.DeleteFunc(slices.Clone(s.Predictors), func(c Column) bool { return c.Levels == nil || c.identifies() })
	if s.Class {
		categories = append(categories, s.Responses[0])
	}
	for _, c := range categories {
		seen := map[float64]bool{}
		for _, i := range newTrain {
			seen[c.Values[i]] = true
		}
		newTest = slices.DeleteFunc(newTest, func(i int) bool {
			lacking := !seen[c.Values[i]] && !math.IsNaN(c.Values[i])
			if lacking {
				seen[c.Values[i]], newTrain = true, append(newTrain, i)
			}
			return lacking
		})
	}
	if 2*len(newTest) <= len(test) {
		return train, test
	}
	slices.Sort(newTrain)
	return newTrain, newTest
}

// Folds deals the rows to k folds of nearly equal size, each in rising order.
// Groups stay whole, so with fewer than k of them some folds are empty.
func (s *Set) Folds(k int, p Partition) [][]int {
	folds := make([][]int, k)
	for _, unit := range s.deck(p) {
		smallest := 0
		for f := range folds {
			if len(folds[f]) < len(folds[smallest]) {
				smallest = f
			}
		}
		folds[smallest] = append(folds[smallest], unit...)
	}
	for _, fold := range folds {
		slices.Sort(fold)
	}
	return folds
}

// Complement returns the rows that are not among the given ones, which must be
// in rising order.
func (s *Set) Complement(rows []int) []int {
	return slices.DeleteFunc(Indices(s.Rows), func(i int) bool {
		_, found := slices.BinarySearch(rows, i)
		return found
	})
}

// deck returns the units that are dealt, groups or single rows, shuffled within
// their strata.
func (s *Set) deck(p Partition) [][]int {
	units := s.Units()
	const splitStream = 0x5b117 // keeps splits unrelated to data simulated from the same seed
	random := rand.New(rand.NewPCG(p.Seed, splitStream))
	shuffle := func(units [][]int) {
		random.Shuffle(len(units), func(a, b int) { units[a], units[b] = units[b], units[a] })
	}
	shuffle(units)
	if p.Strata == nil && s.Class {
		p.Strata = &s.Responses[0]
	}
	if p.Strata == nil {
		return units
	}
	stratum := strata(p.Strata, s.Class && p.Strata.Name == s.Responses[0].Name)
	// A group is ranked by the mean stratum of its rows.
	rank, mixed := make([]float64, s.Rows), false
	for _, unit := range units {
		for _, i := range unit {
			rank[unit[0]] += stratum[i]
			mixed = mixed || stratum[i] != stratum[unit[0]]
		}
		rank[unit[0]] /= float64(len(unit))
	}
	slices.SortStableFunc(units, func(a, b []int) int { return cmp.Compare(rank[a[0]], rank[b[0]]) })
	if mixed {
		// Groups that span strata seldom tie, so the sorting has undone the shuffle
		// and would leave every seed with the same split.
		const alike = 5
		for neighbors := range slices.Chunk(units, alike) {
			shuffle(neighbors)
		}
	}
	return units
}

// Units lists the rows of each group, or else each row alone.
func (s *Set) Units() [][]int {
	if s.Groups == nil {
		return slices.AppendSeq(make([][]int, 0, s.Rows), slices.Chunk(Indices(s.Rows), 1))
	}
	var units [][]int
	at := map[string]int{}
	for i, label := range s.Groups {
		if _, seen := at[label]; !seen {
			at[label] = len(units)
			units = append(units, nil)
		}
		units[at[label]] = append(units[at[label]], i)
	}
	return units
}

// strata numbers each row's stratum: its value, or for a measurement its decile.
// Missing cells form a stratum of their own.
func strata(c *Column, class bool) []float64 {
	const deciles = 10
	cuts := c.Distinct()
	if !class && c.Levels == nil && len(cuts) > deciles {
		sorted := slices.Sorted(slices.Values(c.Values))[c.Gaps():]
		cuts = cuts[:deciles]
		for d := range cuts {
			cuts[d] = sorted[(d+1)*len(sorted)/deciles-1]
		}
	}
	stratum := make([]float64, len(c.Values))
	for i, v := range c.Values {
		if !math.IsNaN(v) {
			at, _ := slices.BinarySearch(cuts, v)
			stratum[i] = float64(at + 1)
		}
	}
	return stratum
}
