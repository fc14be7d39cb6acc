package datasets

import (
	"context"

	"github.com/stonotes/stonotes/internal/tablefile"
)

// ReadConfig overrules the guesses of Read. The zero value guesses everything.
type ReadConfig struct {
	Missing []string // markers of a missing cell, besides the usual ones
}

// Read reads the table in a file.
func Read(ctx context.Context, path string, cfg ReadConfig) (*Table, error) {
	return wrap(tablefile.Read(ctx, path, tablefile.Options{Missing: cfg.Missing}))
}
