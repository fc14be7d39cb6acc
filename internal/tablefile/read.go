// Package tablefile reads tables from files as people save them, and writes them.
//
// A text file or a sheet is read in four steps: choose the delimiter
// (delimiter.go), find the header (layout.go), stream the rows into columns
// (body.go, column.go) and decide what each column holds (infer.go). Each step
// records its guesses in the table.
package tablefile

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/internal/table"
)

// Read reads the table in a file, whose format it tells from the content.
func Read(ctx context.Context, path string, opt Options) (*table.Table, error) {
	info, err := os.Stat(path)
	switch {
	case strings.Contains(path, "://") && err != nil:
		return nil, fmt.Errorf("%s is an address; download the file, then give its path", path)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w; %s", path, fs.ErrNotExist, nearestFile(path))
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a folder, a pipe or a device; name a file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return read(ctx, filepath.Base(path), io.NewSectionReader(f, 0, info.Size()), opt)
}

// ReadBytes reads the table in the content of a file with the given name.
func ReadBytes(ctx context.Context, name string, content []byte, opt Options) (*table.Table, error) {
	return read(ctx, name, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), opt)
}

func nearestFile(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // an unreadable folder has nothing to suggest
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	if near := spell.Nearest(filepath.Base(path), names); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "check the path, which starts from the working folder"
}

// reader is the state of one call of Read.
type reader struct {
	ctx  context.Context
	name string
	opt  Options
	task *progress.Task
	remarks

	open       func() (io.ReadCloser, error) // starts the content afresh, unpacked
	size, done int64                         // the stored bytes, and how many this pass has read
}

func read(ctx context.Context, name string, file *io.SectionReader, opt Options) (*table.Table, error) {
	opt, err := opt.resolve()
	if err != nil {
		return nil, err
	}
	ctx, task := progress.Start(ctx, "Reading "+name, file.Size())
	defer task.Finish()
	r := &reader{ctx: ctx, name: name, opt: opt, task: task, size: file.Size()}
	columns, err := r.readFile(file)
	if ctx.Err() != nil {
		return nil, fmt.Errorf("reading %s: %w", name, ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	t := &table.Table{Source: name, Columns: columns}
	if t.Len() == 0 {
		return nil, r.empty()
	}
	t.Notes, t.Doubts = r.sentences()
	return t, nil
}

func (r *reader) empty() error {
	return fmt.Errorf("%s is empty: it has no rows of data; check that the file was saved whole", r.name)
}

func (r *reader) readFile(file *io.SectionReader) ([]*table.Column, error) {
	magic := make([]byte, 4)
	_, _ = file.ReadAt(magic, 0) // a shorter file has no magic number
	switch {
	case string(magic) == "PK\x03\x04":
		return r.readArchive(file)
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		r.open = func() (io.ReadCloser, error) { return gunzip(r.counted(io.NewSectionReader(file, 0, r.size))) }
	case r.size > r.opt.Limits.Bytes:
		return nil, r.opt.Limits.tooLarge(r.name)
	default:
		r.open = func() (io.ReadCloser, error) {
			return io.NopCloser(r.counted(io.NewSectionReader(file, 0, r.size))), nil
		}
	}
	return r.readStream()
}

// readStream reads the content that r.open gives.
func (r *reader) readStream() ([]*table.Column, error) {
	start, err := r.peek()
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(start, []byte(npyMagic)) {
		return r.readArray("x")
	}
	if format := foreignFormat(start, r.opt.Encoding != ""); format != "" {
		return nil, fmt.Errorf("%s is %s, which cannot be read; save the table as CSV or .xlsx", r.name, format)
	}
	return r.readText(start)
}

// readArchive reads a zip file: a workbook, NumPy arrays, or a packed table.
func (r *reader) readArchive(file *io.SectionReader) ([]*table.Column, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, r.damaged(err)
	}
	var members []*zip.File
	var names []string
	var size uint64
	for _, f := range archive.File {
		if size += min(f.UncompressedSize64, 1<<63); size > uint64(r.opt.Limits.Bytes) {
			return nil, r.opt.Limits.tooLarge(r.name)
		}
		if !f.FileInfo().IsDir() && !strings.HasPrefix(path.Base(f.Name), ".") {
			members, names = append(members, f), append(names, f.Name)
		}
	}
	chosen := slices.Index(names, r.opt.Sheet)
	switch {
	case len(members) == 0:
		return nil, r.empty()
	case slices.Contains(names, "[Content_Types].xml"):
		return r.readWorkbook(file, int64(size))
	case slices.Contains(names, "mimetype"):
		return nil, fmt.Errorf("%s is an OpenDocument file, which cannot be read; save the table as CSV or .xlsx", r.name)
	case !slices.ContainsFunc(names, func(name string) bool { return path.Ext(name) != ".npy" }):
		return r.readArrays(members)
	case r.opt.Sheet == "" && len(members) == 1:
		chosen = 0
	case chosen < 0:
		return nil, fmt.Errorf("%s is a zip archive; name the file to read in ReadConfig.Sheet: %s", r.name, spell.Hint(r.opt.Sheet, names))
	}
	r.enter(members[chosen])
	return r.readStream()
}

// enter makes a member of an archive the content to read.
func (r *reader) enter(member *zip.File) {
	r.size = int64(member.UncompressedSize64)
	r.open = func() (io.ReadCloser, error) {
		content, err := member.Open()
		return readCloser{r.counted(content), content}, err
	}
}
