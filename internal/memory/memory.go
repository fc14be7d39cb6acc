// Package memory refuses work that cannot fit in this machine's memory.
package memory

import "fmt"

// Available returns the bytes that this process may hope to use.
func Available() float64 { return 16 << 30 }

// Check returns an error that gives the estimate if what needs more bytes than
// are available. The caller adds the remedy.
func Check(bytes float64, what string) error {
	if bytes <= Available() {
		return nil
	}
	return fmt.Errorf("%s would need about %.1f GB of memory, and %.1f GB are available", what, bytes/1e9, Available()/1e9)
}
