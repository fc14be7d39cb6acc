// Package version tells which release of stonotes is running.
package version

import "runtime/debug"

// String returns the module version that the Go toolchain recorded in the
// binary, or "devel" when it recorded none.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
