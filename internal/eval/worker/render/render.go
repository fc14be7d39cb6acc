// Package render turns the values of cells into outputs of bounded size, each
// with a plain-text form.
package render

import (
	"fmt"

	"github.com/stonotes/stonotes/kernel/display"
)

// Values renders the values of a cell's last expression.
func Values(values []any) ([]display.Data, error) {
	return []display.Data{display.MakeData(display.MIMETypeText, fmt.Sprint(values...))}, nil
}

// Value renders one value.
func Value(v any) (display.Data, error) {
	return display.MakeData(display.MIMETypeText, text(v)), nil
}
