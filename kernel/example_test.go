package kernel_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/stonotes/stonotes/kernel"
)

// Jupyter writes the connection file and passes its path as an argument. Serve
// then runs until Jupyter shuts the kernel down.
func ExampleServe() {
	err := kernel.Serve(context.Background(), "connection.json")
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Println("This program is for Jupyter to start.")
	}
	// Output: This program is for Jupyter to start.
}
