// Package version tells which release of stonotes is running.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// String returns the module version that the Go toolchain recorded in the
// binary, or "devel" when it recorded none.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		// In the user's own program, stonotes is a dependency.
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == "github.com/stonotes/stonotes" && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}

// Line names the program, its version, its compiler and its platform.
func Line() string {
	return fmt.Sprintf("stonotes %s (%s, %s/%s)", String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
