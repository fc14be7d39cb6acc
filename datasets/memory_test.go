package datasets_test

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/datasets"
)

func TestATableBeyondMemoryIsRefusedFromItsFirstRows(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200e6))
	// The rest of the file is a hole, which would be an error if the reader got to it.
	path := filepath.Join(t.TempDir(), "long.csv")
	if err := os.WriteFile(path, []byte("a,b\n"+strings.Repeat("1,2\n", 500_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 200e6); err != nil {
		t.Fatal(err)
	}
	_, err := datasets.Read(t.Context(), path, datasets.ReadConfig{})
	if err == nil || !strings.Contains(err.Error(), "would need about") || !strings.Contains(err.Error(), "ReadConfig.Rows") {
		t.Errorf("got %v", err)
	}
	if part := must(datasets.Read(t.Context(), path, datasets.ReadConfig{Rows: 1000})); part.Len() != 1000 {
		t.Errorf("read %d rows", part.Len())
	}
}
