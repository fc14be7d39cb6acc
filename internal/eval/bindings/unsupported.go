//go:build go1.28

package bindings

import _ "embed"

// ixgo leans on the runtime's internals, and supports Go 1.26 and 1.27 only.
// The go command reports a missing embedded file before it compiles anything,
// so this message shows even though ixgo itself would fail to compile.
//
//go:embed "stonotes needs Go 1.26 or 1.27, so set GOTOOLCHAIN=go1.26.8 and run the command again"
var unsupportedGoVersion string
