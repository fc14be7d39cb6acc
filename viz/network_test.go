package viz_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

// dense returns a network of the given widths in which every weight is 1.
func dense(widths ...int) *stonet.Structure {
	s := &stonet.Structure{Nodes: make([][]string, len(widths))}
	for l, width := range widths {
		for to := range width {
			s.Nodes[l] = append(s.Nodes[l], fmt.Sprintf("%c%d", "xhgy"[l], to+1))
			for from := 0; l > 0 && from < widths[l-1]; from++ {
				s.Connections = append(s.Connections, stonet.Connection{Layer: l - 1, From: from, To: to, Weight: 1})
			}
		}
	}
	return s
}

func TestSmallNetworkIsDrawnWhole(t *testing.T) {
	s := dense(3, 2, 1)
	s.Connections[2].Weight = -4 // from x3 to the first unit
	chart := viz.Network(s)
	positive, negative := strokes(t, chart, blue), strokes(t, chart, vermillion)
	if len(positive) != 7 || len(negative) != 1 {
		t.Fatalf("%d positive and %d negative lines, want 7 and 1", len(positive), len(negative))
	}
	for _, line := range positive {
		if from, to := negative[0][0], negative[0][1]; line[0][1] < from[1] || line[1][1] > to[1] {
			t.Errorf("the negative line %v should join the lowest input to the highest unit, but there is %v", negative[0], line)
		}
	}
	d := drawn(t, chart.Names("age", "dose", "sex"))
	d.says(t, "8 connections", "age dose sex", "3 inputs", "2 units", "g1")
	// SVG leaves out a width of 1.
	if heavy, light := d.styled(vermillion, "width:2.8"), slices.DeleteFunc(d.styled(blue), func(e element) bool { return strings.Contains(e.Style, "width") }); len(heavy) != 1 || len(light) != 5 {
		t.Errorf("%d lines for the largest weight, and %d for the five of a quarter its size", len(heavy), len(light))
	}
}

func TestLargeNetworkSaysWhatItLeavesOut(t *testing.T) {
	s := dense(2000, 500, 100, 1)
	for i, c := range s.Connections {
		if c.Layer == 0 && c.From == 1233 {
			s.Connections[i].Weight = 2
		}
	}
	d := drawn(t, viz.Network(s))
	// 10·10 + 10·10 + 10 lines, of which x1234's ten count double, against 1,050,100 + 500.
	d.says(t, "x1234", "1990 more", "490 more", "90 more", "2000 inputs", "210 of the 1050100 connections, with 0.0209%")
	if lines := d.styled("stroke-opacity"); len(lines) != 212 {
		t.Errorf("%d lines in colour, want 210 and two in the key", len(lines))
	}
}

func TestSparseNetworkDropsOnlyUnconnectedNodes(t *testing.T) {
	s := dense(200, 1)
	s.Connections = []stonet.Connection{{From: 7, Weight: 1e-30}, {From: 150, Weight: 1}, {From: 9, Weight: nan}}
	d := drawn(t, viz.Network(s))
	d.says(t, "200 inputs 2 connected", "1 value that is missing")
	if diff := cmp.Diff([]string{"x8", "x151"}, tagNames(d)); diff != "" {
		t.Error(diff)
	}
	drawn(t, viz.Network(dense(0, 1))).says(t, "predicts a constant")
}

func TestNetworkRefusesToOverprint(t *testing.T) {
	if _, err := viz.Network(dense(20, 1)).Size(4, 2.5).PNG(); err == nil || !strings.Contains(err.Error(), "larger Size") {
		t.Errorf("twenty inputs in 2.5 inches: %v", err)
	}
}
