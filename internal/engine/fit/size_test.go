package fit

import (
	"runtime/debug"
	"testing"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

func TestFewerWorkersRunWhereAllWouldNotFit(t *testing.T) {
	// A run of this linear fit takes 2.2 GB.
	rows := &engine.Rows{X: vec.Matrix{Cols: 5000}, Y: vec.Matrix{Rows: 50_000, Cols: 1}}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for limit, want := range map[int64]int{100e9: 16, 8e9: 3, 3e9: 1, 2e9: 0} {
		debug.SetMemoryLimit(limit)
		s := &session{Request: Request{Workers: 16, Settings: model.Settings{Linear: true}}, rows: rows, slots: make(chan struct{}, 16)}
		err := s.checkLoad(searchLoad)
		if (err != nil) != (want == 0) || err == nil && (s.Workers != want || cap(s.slots) != want) {
			t.Errorf("in %d bytes: %d workers, %v; want %d", limit, s.Workers, err, want)
		}
	}
}
