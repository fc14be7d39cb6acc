package tablefile

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npy/float16"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/internal/table"
)

const npyMagic = "\x93NUMPY"

// readArrays reads the arrays of an .npz file side by side.
func (r *reader) readArrays(members []*zip.File) ([]*table.Column, error) {
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = strings.TrimSuffix(member.Name, ".npy")
	}
	chosen := r.opt.Arrays
	if len(chosen) == 0 {
		chosen = names
	}
	var all []*table.Column
	taken := table.Names{}
	for _, name := range chosen {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("%s has no array %q; %s", r.name, name, spell.Hint(name, names))
		}
		r.enter(members[i])
		columns, err := r.readArray(r.clean(name))
		if err != nil {
			return nil, err
		}
		if len(all) > 0 && len(columns[0].Values) != len(all[0].Values) {
			return nil, fmt.Errorf("%s: array %q has %s but %q has %d; choose arrays of one length in ReadConfig.Arrays, from %s",
				r.name, name, number.Count(len(columns[0].Values), "row"), chosen[0], len(all[0].Values), spell.List(names))
		}
		for _, c := range columns {
			c.Name = taken.Claim(c.Name)
		}
		all = append(all, columns...)
		if err := r.opt.Limits.checkShape(r.name, len(all[0].Values), len(all)); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// array describes the content of an .npy file.
type array struct {
	rows, width int
	byColumn    bool
	order       binary.ByteOrder
	kind        byte // NumPy's letter for the type
	size        int  // bytes per element
}

// readArray reads an .npy file. Its first axis is the rows, and any others are
// flattened into the columns name1, name2 and so on.
func (r *reader) readArray(name string) (columns []*table.Column, err error) {
	err = r.stream(func(content io.Reader) error {
		buffered := bufio.NewReader(content)
		a, err := r.readArrayHeader(buffered, name)
		if err == nil {
			columns, err = r.readElements(buffered, a, name)
		}
		return err
	})
	codes := newMarkers(r.opt.Missing, false).codes
	for _, c := range columns {
		for i, v := range c.Values {
			if c.Kind == table.Number && slices.Contains(codes, v) {
				c.Values[i] = math.NaN()
			}
		}
	}
	return columns, err
}

var elementType = regexp.MustCompile(`^'([<>|=])(b1|[iu][1248]|f[248]|[US][1-9]\d{0,4})'$`)

func (r *reader) readArrayHeader(content *bufio.Reader, name string) (a array, err error) {
	defer r.contain(&err)
	// Later versions can ask for a header of 4 GB, and are written only for records.
	if start, _ := content.Peek(12); len(start) == 12 && start[6] > 1 && start[10]|start[11] != 0 {
		return a, r.damaged(errors.New("its header is too long"))
	}
	file, err := npy.NewReader(content)
	if err != nil {
		return a, r.damaged(err)
	}
	described := file.Header.Descr
	parts := elementType.FindStringSubmatch(described.Type)
	if parts == nil || len(described.Shape) == 0 {
		return a, fmt.Errorf("%s: array %q, of type %s and shape %v, is not rows of numbers, booleans or text; convert it with astype, or leave it out of ReadConfig.Arrays",
			r.name, name, quote(described.Type), described.Shape)
	}
	a = array{rows: described.Shape[0], width: 1, byColumn: described.Fortran, order: binary.LittleEndian, kind: parts[2][0]}
	if a.size, _ = strconv.Atoi(parts[2][1:]); a.kind == 'U' {
		a.size *= 4
	}
	if parts[1] == ">" {
		a.order = binary.BigEndian
	}
	if slices.Min(described.Shape) <= 0 {
		return a, r.empty()
	}
	if a.byColumn && len(described.Shape) > 2 {
		return a, fmt.Errorf("%s: array %q has more than two axes in Fortran order; save it after numpy.ascontiguousarray", r.name, name)
	}
	for _, n := range described.Shape[1:] {
		a.width = int(min(float64(a.width)*float64(n), math.MaxInt32))
	}
	if err := r.opt.Limits.checkShape(r.name, a.rows, a.width); err != nil {
		return a, err
	}
	return a, checkRoom(r.name, 8*float64(a.rows)*float64(a.width), "save fewer rows")
}

// builders returns an empty builder for each column of the array with that name.
func (a array) builders(name string, missing *markers) []*builder {
	prefix := name
	if strings.TrimRight(name, "0123456789") != name {
		prefix += "_" // arr_0 has the columns arr_0_1, arr_0_2 and so on
	}
	builders := make([]*builder, a.width)
	for j := range builders {
		if builders[j] = (&builder{name: name, missing: missing}); a.width > 1 || name == "" {
			builders[j].name = prefix + strconv.Itoa(j+1)
		}
		if a.isText() {
			builders[j].restartAsText()
		}
	}
	return builders
}

func (r *reader) readElements(content io.Reader, a array, name string) ([]*table.Column, error) {
	// The columns grow as the elements come, since the header may promise more than there is.
	builders := a.builders(name, newMarkers(r.opt.Missing, true))
	element := make([]byte, a.size)
	for k := range a.rows * a.width {
		if _, err := io.ReadFull(content, element); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, r.damaged(io.ErrUnexpectedEOF)
		} else if err != nil {
			return nil, err
		}
		b := builders[k%a.width]
		if a.byColumn {
			b = builders[k/a.rows]
		}
		if a.isText() {
			b.addText([]byte(a.text(element)), len(b.values)+1)
		} else {
			b.values = append(b.values, a.number(element))
		}
	}
	// A zip archive checks its sum only at the end.
	if _, err := io.Copy(io.Discard, content); err != nil {
		return nil, err
	}
	if a.isText() { // one word makes NumPy turn a whole array of numbers into text
		for _, b := range builders {
			r.applyOptions(b)
		}
		return r.infer(builders, ',')
	}
	columns := make([]*table.Column, a.width)
	for j, b := range builders {
		if columns[j] = (&table.Column{Name: b.name, Values: b.values}); a.kind == 'b' {
			columns[j].Kind = table.Boolean
		}
	}
	return columns, nil
}

func (a array) isText() bool { return a.kind == 'U' || a.kind == 'S' }

func (a array) number(element []byte) float64 {
	var bits uint64
	switch a.size {
	case 1:
		bits = uint64(element[0])
	case 2:
		bits = uint64(a.order.Uint16(element))
	case 4:
		bits = uint64(a.order.Uint32(element))
	default:
		bits = a.order.Uint64(element)
	}
	switch unused := 64 - 8*a.size; {
	case a.kind == 'i':
		return float64(int64(bits<<unused) >> unused)
	case a.kind == 'b':
		return float64(min(bits, 1))
	case a.kind == 'u':
		return float64(bits)
	case a.size == 2:
		return float64(float16.Float16Frombits(uint16(bits)).Float32())
	case a.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (a array) text(element []byte) string {
	if a.kind == 'S' {
		return string(element)
	}
	letters := make([]rune, len(element)/4)
	for i := range letters {
		letters[i] = rune(a.order.Uint32(element[4*i:]))
	}
	return string(letters)
}
