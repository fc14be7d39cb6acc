// Package stonotes is the root of a Go kernel for JupyterLab with the StoNet
// engine compiled in. It exports nothing: the command is in cmd/stonotes, and
// programs import stonet, datasets and viz.
package stonotes

import (
	"embed"

	"github.com/stonotes/stonotes/internal/eval/help/manual"
)

// The kernel's help reads our packages' comments from their source, so it is
// never out of date. Only a file at the root can embed them all.
//
//go:embed datasets/*.go kernel/display/*.go stonet/*.go stonet/*/*.go viz/*.go
var sources embed.FS

func init() { manual.Own = sources }
