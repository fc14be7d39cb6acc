package kernelnet

import (
	"hash/maphash"
	"math"
	"strconv"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// groupCopies returns set with each row grouped with its copies, as a bootstrap or
// a careless join leaves them. A narrow kernel recalls a held-out row from its copy,
// so tuning would choose one and find no error.
//
// Where few patterns of the predictors occur, or they recur with other responses,
// equal rows are separate observations and stay so.
func (p *problem) groupCopies(set *data.Set) *data.Set {
	const fewest, clashing = 20, 0.1
	if set.Groups != nil {
		return set
	}
	seed, keys := maphash.MakeSeed(), make([]uint64, set.Rows)
	first := firstAlike(seed, keys, set.Predictors)
	patterns, distinct := countFirst(first), countFirst(firstAlike(seed, keys, set.Responses))
	if distinct == set.Rows || patterns < fewest || float64(distinct) > (1+clashing)*float64(patterns) {
		return set
	}
	grouped := *set
	grouped.Groups = make([]string, set.Rows)
	for i, row := range first {
		grouped.Groups[i] = strconv.Itoa(row)
	}
	p.coding.Notes = append(p.coding.Notes, "Some rows are exact copies of others. All are fitted, but a row was never held out without its copies.")
	return &grouped
}

// firstAlike mixes the columns into each row's key, and returns for each row the
// first one with the same key.
func firstAlike(seed maphash.Seed, keys []uint64, columns []data.Column) []int {
	for _, c := range columns {
		for i, v := range c.Values {
			keys[i] = maphash.Comparable(seed, [2]uint64{keys[i], math.Float64bits(v)})
		}
	}
	first, seen := make([]int, len(keys)), map[uint64]int{}
	for i, key := range keys {
		if _, known := seen[key]; !known {
			seen[key] = i
		}
		first[i] = seen[key]
	}
	return first
}

func countFirst(first []int) (count int) {
	for i, row := range first {
		if row == i {
			count++
		}
	}
	return count
}
