package figure

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/stonotes/stonotes/viz/internal/lettering"
)

// Tag names the curve that starts at (X, Y).
type Tag struct {
	Name  string
	X, Y  float64
	Color color.NRGBA
}

// leader is the room for the line from a name to its curve.
const leader vg.Length = 16

// tags stand in a column left of the curves, moved apart where they would meet.
type tags struct {
	style text.Style
	list  []Tag
	x     float64   // where the leftmost curve starts
	width vg.Length // of the column, with its leaders
}

func newTags(style text.Style, list []Tag, most vg.Length) tags {
	t := tags{style: style, list: slices.Clone(list), x: list[0].X}
	names := make([]string, len(list))
	for i, tag := range list {
		names[i] = tag.Name
	}
	for i, name := range lettering.ShortenAll(style, names, most) {
		t.list[i].Name = name
		t.x = min(t.x, list[i].X)
		t.width = max(t.width, style.Width(name)+leader+6)
	}
	slices.SortStableFunc(t.list, func(a, b Tag) int { return cmp.Compare(a.Y, b.Y) })
	return t
}

// right returns where the names end.
func (t tags) right(p panel) vg.Length { return max(p.X(p.x.Norm(t.x)), p.Min.X) - leader }

func (t tags) draw(p panel) {
	var shown []Tag
	var starts []vg.Point
	var heights []vg.Length
	for _, tag := range t.list {
		if at, ok := p.place(tag.X, tag.Y); ok && p.Contains(at) {
			shown, starts, heights = append(shown, tag), append(starts, at), append(heights, at.Y)
		}
	}
	style := t.style
	style.XAlign = text.XRight
	// In a low panel the names shrink rather than overprint.
	style.Font.Size = min(style.Font.Size, p.Size().Y/vg.Length(len(shown)+1)/1.15)
	gap := 1.15 * style.Font.Size
	right := t.right(p)
	for i, y := range spread(heights, gap, p.Min.Y+gap/2, p.Max.Y-gap/2) {
		style.Color = legible(shown[i].Color)
		write(p.Canvas, style, vg.Point{X: right, Y: y}, shown[i].Name)
		dotted := draw.LineStyle{Color: shown[i].Color, Width: 0.6, Dashes: []vg.Length{1, 1}}
		p.StrokeLine2(dotted, right+2, y, starts[i].X-1.5, starts[i].Y)
	}
}

// spread moves rising positions as little as it can, in least squares, to keep
// them gap apart and between low and high. Less the gaps, that is isotonic
// regression, solved by pooling adjacent violators.
func spread(wanted []vg.Length, gap, low, high vg.Length) []vg.Length {
	type pool struct{ mean, count vg.Length }
	var pools []pool
	for i, y := range wanted {
		next := pool{y - gap*vg.Length(i), 1}
		for len(pools) > 0 && pools[len(pools)-1].mean > next.mean {
			last := pools[len(pools)-1]
			count := last.count + next.count
			next = pool{(last.mean*last.count + next.mean*next.count) / count, count}
			pools = pools[:len(pools)-1]
		}
		pools = append(pools, next)
	}
	high -= gap * vg.Length(len(wanted)-1)
	var placed []vg.Length
	for _, p := range pools {
		for range int(p.count) {
			placed = append(placed, max(min(p.mean, high), low)+gap*vg.Length(len(placed)))
		}
	}
	return placed
}
