package tablefile

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
)

func TestParsePlainGivesTheBitsOfStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		v := random.NormFloat64() * math.Pow10(random.IntN(30)-12)
		text := strconv.FormatFloat(v, "fe"[random.IntN(2)], random.IntN(28)-1, 64)
		want, _ := strconv.ParseFloat(text, 64)
		for _, spelled := range []string{text, strings.Replace(text, ".", ",", 1)} {
			if p, ok := parsePlain([]byte(spelled)); !ok || math.Float64bits(p.value) != math.Float64bits(want) {
				t.Fatalf("%s gave %v, %v; want %v", spelled, p.value, ok, want)
			}
		}
	}
	// Half way between two floats, and on either side; zero with many decimals.
	for _, text := range []string{"9007199254740993", "9007199254740993.001", "9007199254740992.999", "4503599627370497.5", "0.0000000000000000000000000", "18446744073709551617"} {
		want, _ := strconv.ParseFloat(text, 64)
		if p, ok := parsePlain([]byte(text)); !ok || p.value != want {
			t.Errorf("%s gave %v, %v; want %v", text, p.value, ok, want)
		}
	}
	for _, text := range []string{"", "-", ".", "e5", "1e", "1e+", "1.2.3", "1_0", "0x1p3", "Inf", "1e999", "1 ", "--1"} {
		if p, ok := parsePlain([]byte(text)); ok {
			t.Errorf("%q was read as %v", text, p.value)
		}
	}
}

func TestLineEndsMayFallBetweenReads(t *testing.T) {
	long := strings.Repeat("x", 2000)
	var got []string
	text := iotest.OneByteReader(strings.NewReader("a\r\n" + long + "\rb\n\r\nc\r"))
	err := newScanner("file", text, ',', Limits{Cells: 9, Columns: 9, LineBytes: 9999}).each(0, func(rec *record) error {
		got = append(got, strconv.Itoa(rec.line)+string(rec.cells[0]))
		return nil
	})
	if want := "1a 2" + long + " 3b 4 5c"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %q, %v", got, err)
	}
}
