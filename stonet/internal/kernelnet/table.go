package kernelnet

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// Table is a matrix with no gaps between its rows. A file holds its values as
// little-endian float32 in base 64, since there can be tens of millions.
type Table vec.Matrix

type storedTable struct {
	Columns int    `json:"columns"`
	Values  []byte `json:"values"`
}

// MarshalJSON implements json.Marshaler.
func (t *Table) MarshalJSON() ([]byte, error) {
	values, err := binary.Append(nil, binary.LittleEndian, t.Data)
	if err != nil {
		return nil, err
	}
	return json.Marshal(storedTable{t.Cols, values})
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Table) UnmarshalJSON(text []byte) error {
	var s storedTable
	if err := json.Unmarshal(text, &s); err != nil {
		return err
	}
	if s.Columns < 1 || s.Columns > len(s.Values) || len(s.Values)%(4*s.Columns) != 0 {
		return errors.New("a matrix does not hold whole rows")
	}
	*t = Table(vec.NewMatrix(len(s.Values)/4/s.Columns, s.Columns))
	if _, err := binary.Decode(s.Values, binary.LittleEndian, t.Data); err != nil {
		return err
	}
	if slices.ContainsFunc(t.Data, func(v float32) bool { return !finite(float64(v)) }) {
		return errors.New("a matrix holds a value that is not finite")
	}
	return nil
}
