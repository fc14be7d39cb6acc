package memory

import (
	"math"

	"github.com/shirou/gopsutil/v4/mem"
)

// unclaimed returns what the system can give without ending a process.
func unclaimed() float64 {
	system, err := mem.VirtualMemory()
	if err != nil || system.Total == 0 {
		return math.Inf(1)
	}
	return float64(system.Available + system.SwapFree)
}
