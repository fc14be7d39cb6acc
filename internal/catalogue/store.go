package catalogue

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stonotes/stonotes/internal/table"
	"github.com/stonotes/stonotes/internal/tablefile"
)

// FolderVariable is the environment variable that names a Store's Folder.
const FolderVariable = "STONOTES_DATA"

//go:embed embedded/*.csv.gz
var embedded embed.FS

// Store is where the files are kept. Both of its folders hold the published
// files under "upstream", and Folder may hold finished tables under "prepared".
type Store struct {
	Folder string // stands in for the network and is never written to; "" for none
	Cache  string // keeps downloads; "" for none

	sources  map[string]source
	patience time.Duration // how long a download may stall
}

// NewStore returns a store on the given folders.
func NewStore(folder, cache string) Store {
	return Store{Folder: folder, Cache: cache, sources: sources, patience: 30 * time.Second}
}

// UserStore returns the store that the environment names.
func UserStore() Store {
	cache, err := os.UserCacheDir()
	if err != nil { // only a download needs it, and that says so
		return NewStore(os.Getenv(FolderVariable), "")
	}
	return NewStore(os.Getenv(FolderVariable), filepath.Join(cache, "stonotes", "data"))
}

// Status says how the entry can be had: "ready", "download" or "by hand". It
// does not check the files that are there.
func (s Store) Status(e Entry) string {
	switch {
	case e.Embedded() || s.hasSources(e) || existing(s.Folder, "prepared", e.prepared) != "":
		return "ready"
	case e.Downloadable():
		return "download"
	}
	return "by hand"
}

func (s Store) hasSources(e Entry) bool {
	return e.Downloadable() && !slices.ContainsFunc(e.files, func(file string) bool {
		return existing(s.Folder, "upstream", file) == "" && existing(s.Cache, "upstream", file) == ""
	})
}

// existing returns the path of a file of the store, or "" if it is not there.
func existing(root, part, file string) string {
	path := filepath.Join(root, part, filepath.FromSlash(file))
	if _, err := os.Stat(path); root == "" || errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

// Load returns the entry's table, and the effect of its treatment if that is known.
func (s Store) Load(ctx context.Context, e Entry) (*table.Table, *Effect, error) {
	r := &recipe{ctx: ctx, store: s, entry: e}
	t, err := s.table(r)
	var effect *Effect
	if err == nil && e.effect != nil {
		effect, err = e.effect(r, t), r.err
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	// The guesses made in reading known files are of no interest.
	return &table.Table{Source: e.Name, Columns: t.Columns}, effect, nil
}

func (s Store) table(r *recipe) (*table.Table, error) {
	e := r.entry
	switch prepared := existing(s.Folder, "prepared", e.prepared); {
	case e.Embedded():
		content, err := embedded.ReadFile("embedded/" + e.Name + ".csv.gz")
		if err != nil {
			return nil, err
		}
		return tablefile.ReadBytes(r.ctx, e.Name, content, withHeader)
	case s.hasSources(e) || e.Downloadable() && s.Folder == "":
		return s.prepare(r)
	case prepared != "":
		t, err := tablefile.Read(r.ctx, prepared, withHeader)
		if err != nil {
			return nil, err
		}
		return t, e.checkShape(t, prepared)
	case e.Downloadable():
		return nil, fmt.Errorf(`it is not in %s, which %s names in place of the network; run "stonotes data fetch --to %[1]s %[3]s", or unset %[2]s`,
			s.Folder, FolderVariable, e.Name)
	}
	return nil, fmt.Errorf("it has no download; make prepared/%s from %s as docs/catalogue.md describes, and set %s to the folder that holds it",
		e.prepared, e.Home, FolderVariable)
}

// prepare makes the entry's table from its published files.
func (s Store) prepare(r *recipe) (*table.Table, error) {
	e := r.entry
	for _, file := range e.files {
		path, err := s.obtain(r.ctx, file)
		if err != nil {
			return nil, err
		}
		r.paths = append(r.paths, path)
	}
	t := e.prepare(r)
	if r.err == nil {
		r.err = e.checkShape(t, r.paths[0])
	}
	if r.err == nil {
		return round(t, e.digits), nil
	}
	// With no checksum, only now is a download known to be bad. It must not stay.
	if cached := existing(s.Cache, "upstream", e.files[0]); cached == r.paths[0] && s.sources[e.files[0]].sha256 == "" && r.ctx.Err() == nil {
		return nil, errors.Join(r.err, os.Remove(cached))
	}
	return nil, r.err
}

func (e Entry) checkShape(t *table.Table, path string) error {
	// The user's own making of a set that has no download may differ in size.
	if e.Downloadable() && (t.Len() != e.Rows || len(t.Columns) != e.Columns) {
		return fmt.Errorf("%s gives %d rows and %d columns, not %d and %d; get it again from %s", path, t.Len(), len(t.Columns), e.Rows, e.Columns, e.Home)
	}
	_, err := t.Column(e.Response)
	return err
}
