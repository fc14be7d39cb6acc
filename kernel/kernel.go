// Package kernel is the Jupyter kernel.
package kernel

import (
	"context"
	"errors"
)

// Serve runs a kernel on the sockets that the connection file names.
func Serve(context.Context, string) error { return errors.ErrUnsupported }
