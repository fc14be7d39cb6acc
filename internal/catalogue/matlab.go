package catalogue

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"

	"github.com/stonotes/stonotes/internal/table"
)

// The types of element in a MATLAB 5 file (MathWorks, MAT-File Format, table 1-1).
const (
	matInt8       = 1
	matUint8      = 2
	matInt16      = 3
	matUint16     = 4
	matInt32      = 5
	matDouble     = 9
	matMatrix     = 14
	matCompressed = 15
)

var errMATLAB = errors.New("not a little-endian MATLAB 5 file of plain matrices")

type matElement struct {
	kind    uint32
	content []byte
}

// readMATLAB returns the columns of each matrix in a file, by the matrix's name.
// It reads only what the catalogue's files use.
func readMATLAB(file []byte) (map[string][]*table.Column, error) {
	const headerSize = 128
	if len(file) < headerSize || string(file[headerSize-2:headerSize]) != "IM" {
		return nil, errMATLAB
	}
	variables, err := matElements(file[headerSize:])
	if err != nil {
		return nil, err
	}
	matrices := map[string][]*table.Column{}
	for _, variable := range variables {
		parts, err := matElements(variable.content) // flags, shape, name, values
		if err != nil || variable.kind != matMatrix || len(parts) != 4 {
			return nil, errMATLAB
		}
		shape, values := parts[1].numbers(), parts[3].numbers()
		if len(shape) != 2 || shape[0] < 1 || shape[0]*shape[1] != float64(len(values)) {
			return nil, errMATLAB
		}
		name := string(parts[2].content)
		for rows := int(shape[0]); len(values) > 0; values = values[rows:] {
			matrices[name] = append(matrices[name], &table.Column{Values: values[:rows:rows]})
		}
	}
	return matrices, nil
}

// matElements splits content into its elements, and unpacks the compressed ones.
func matElements(content []byte) ([]matElement, error) {
	var elements []matElement
	for len(content) >= 8 {
		kind, size, start := binary.LittleEndian.Uint32(content), int(binary.LittleEndian.Uint32(content[4:])), 8
		if kind>>16 != 0 { // a small element keeps its size beside its type
			kind, size, start = kind&0xffff, int(kind>>16), 4
		}
		if size < 0 || size > len(content)-start {
			return nil, errMATLAB
		}
		body, end := content[start:start+size], start+size
		if kind == matCompressed {
			inner, err := matInflate(body)
			if err != nil {
				return nil, err
			}
			elements = append(elements, inner...)
		} else {
			elements, end = append(elements, matElement{kind, body}), (end+7)/8*8
		}
		content = content[min(end, len(content)):]
	}
	return elements, nil
}

func matInflate(packed []byte) ([]matElement, error) {
	z, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(z)
	if err != nil {
		return nil, err
	}
	return matElements(content)
}

// numbers returns the element's values, or nil for a type that is not supported.
func (e matElement) numbers() []float64 {
	switch e.kind {
	case matInt8:
		return decode[int8](e.content)
	case matUint8:
		return decode[uint8](e.content)
	case matInt16:
		return decode[int16](e.content)
	case matUint16:
		return decode[uint16](e.content)
	case matInt32:
		return decode[int32](e.content)
	case matDouble:
		return decode[float64](e.content)
	}
	return nil
}

func decode[T int8 | uint8 | int16 | uint16 | int32 | float64](content []byte) []float64 {
	stored := make([]T, len(content)/binary.Size(T(0)))
	_, _ = binary.Decode(content, binary.LittleEndian, stored) // it was sized to fit
	values := make([]float64, len(stored))
	for i, v := range stored {
		values[i] = float64(v)
	}
	return values
}
