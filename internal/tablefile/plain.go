package tablefile

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

// plain is a number written with digits, at most one mark, and perhaps a sign
// and an exponent.
type plain struct {
	value     float64
	mark      byte // '.', ',' or 0
	groupLike bool // the mark could also separate thousands, as in 1.234
	code      bool // a whole number that as a float would lose a leading zero or a digit
}

// parsePlain reads almost every cell of a large file. It gives the same bits as
// strconv.ParseFloat in less time, takes a decimal comma, and refuses 1_000,
// 0x1p3 and Inf.
func parsePlain(cell []byte) (p plain, ok bool) {
	if len(cell) == 0 {
		return p, false
	}
	start := 0
	if cell[0] == '-' || cell[0] == '+' {
		start = 1
	}
	mantissa, end := scanDigits(cell, start, 0)
	whole, decimals := end-start, 0
	if end < len(cell) && (cell[end] == '.' || cell[end] == ',') {
		p.mark = cell[end]
		mantissa, end = scanDigits(cell, end+1, mantissa)
		decimals = end - start - whole - 1
	}
	exponent, ok := 0, whole+decimals > 0
	if ok && end < len(cell) {
		exponent, ok = parseExponent(cell[end:])
	} else if ok {
		p.groupLike = decimals == 3 && whole >= 1 && whole <= 3 && cell[start] != '0'
	}
	if !ok {
		return p, false
	}
	const fitInUint64 = 19
	if scale := decimals - exponent; scale >= 0 && scale < len(powersOfFive) &&
		(whole+decimals <= fitInUint64 || len(bytes.TrimLeft(cell[start:end], "0.,")) <= fitInUint64) {
		p.value = divideByTen(mantissa, scale)
	} else {
		var err error
		p.value, err = strconv.ParseFloat(string(bytes.Replace(cell[start:], []byte(","), []byte("."), 1)), 64)
		ok = err == nil
	}
	if p.mark == 0 && end == len(cell) && whole > 1 {
		p.code = cell[start] == '0' || whole > 15 && strconv.FormatFloat(p.value, 'f', -1, 64) != string(cell[start:])
	}
	if cell[0] == '-' {
		p.value = -p.value
	}
	return p, ok
}

// scanDigits appends the digits from cell[i] on to n, which may overflow.
func scanDigits(cell []byte, i int, n uint64) (uint64, int) {
	for ; i < len(cell) && cell[i]-'0' <= 9; i++ {
		n = 10*n + uint64(cell[i]-'0')
	}
	return n, i
}

// parseExponent reads text such as "e-05". An absurdly long one counts as huge.
func parseExponent(text []byte) (exponent int, ok bool) {
	start := 1
	if len(text) > 1 && (text[1] == '-' || text[1] == '+') {
		start = 2
	}
	size, end := scanDigits(text, start, 0)
	switch exponent = int(size); {
	case end-start > 6:
		exponent = math.MaxInt32
	case start == 2 && text[1] == '-':
		exponent = -exponent
	}
	return exponent, (text[0] == 'e' || text[0] == 'E') && end > start && end == len(text)
}

// powersOfFive are those that fit in 63 bits.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// divideByTen returns n / 10^scale, correctly rounded.
func divideByTen(n uint64, scale int) float64 {
	if n < 1<<53 && scale <= 22 { // both are exact as floats
		return float64(int64(n)) / math.Pow10(scale)
	}
	// Divide by 5^scale to at least 62 bits. Setting the last of them if there is
	// a remainder makes the conversion round as the exact quotient would.
	divisor := powersOfFive[scale]
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(divisor)
	quotient, remainder := bits.Div64(n<<up>>2, n<<up<<62, divisor<<down)
	const bias, fractionBits = 1023, 52
	powerOfTwo := math.Float64frombits(uint64(bias+down-up-62-scale) << fractionBits)
	return float64(int64(quotient|min(remainder, 1))) * powerOfTwo
}
