// Package store is the container of every file that stonotes saves: one line
// that names the kind of content, its format version, length and SHA-256, and
// then the content as JSON.
package store

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/stonotes/stonotes/internal/atomicfile"
)

// Format is a kind of content, held in a T, and the newest version of it.
type Format[T any] struct {
	Kind    string
	Version int
}

const (
	magic  = "stonotes "
	header = magic + "%s %d %d %x\n"
)

// Wrap puts the first line before a body.
func (f Format[T]) Wrap(body []byte) []byte {
	return append(fmt.Appendf(nil, header, f.Kind, f.Version, len(body), sha256.Sum256(body)), body...)
}

// Save replaces the file at path in one step.
func (f Format[T]) Save(path string, content *T) error {
	body, err := json.Marshal(content)
	if err != nil {
		return fmt.Errorf("cannot encode the %s: %w", f.Kind, err)
	}
	return atomicfile.WriteBytes(path, f.Wrap(append(body, '\n')))
}

// Load reads the file at path. The caller still has to check the content.
func (f Format[T]) Load(path string) (*T, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; check the name and the working folder", path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := f.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// Read decodes a whole file.
func (f Format[T]) Read(file io.Reader) (*T, error) {
	r := bufio.NewReader(file)
	length, sum, err := f.readHeader(r)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if int64(len(body)) < length {
		return nil, fmt.Errorf("the file is truncated: it holds %d of its %d bytes; copy or save it again", len(body), length)
	}
	if got := sha256.Sum256(body); int64(len(body)) != length || string(got[:]) != string(sum) {
		return nil, Damaged(errors.New("its checksum does not match"))
	}
	content := new(T)
	if err := json.Unmarshal(body, content); err != nil {
		return nil, Damaged(err)
	}
	return content, nil
}

func (f Format[T]) readHeader(r *bufio.Reader) (length int64, sum []byte, err error) {
	raw, err := r.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return 0, nil, err
	}
	line := string(raw)
	switch ours := strings.HasPrefix(line, magic); {
	case errors.Is(err, io.EOF) && (ours || strings.HasPrefix(magic, line)):
		return 0, nil, errors.New("the file is empty or truncated; copy or save it again")
	case !ours:
		return 0, nil, fmt.Errorf("this is not a stonotes %s file; name one that stonotes wrote", f.Kind)
	}
	var kind string
	var version int
	// The kind and version are judged first, since a later release may change the rest.
	read, err := fmt.Sscanf(line, header, &kind, &version, &length, &sum)
	switch {
	case read >= 2 && kind != f.Kind:
		return 0, nil, fmt.Errorf("this is a stonotes %q file, not a %s file; name another file", kind, f.Kind)
	case read >= 2 && version > f.Version:
		return 0, nil, fmt.Errorf("the file has format version %d, newer than the %d that this stonotes reads; update stonotes", version, f.Version)
	case err != nil || version < 1:
		return 0, nil, Damaged(errors.New("its first line cannot be read"))
	}
	return length, sum, nil
}

// Damaged is the error for a file of ours whose content is not what was written.
func Damaged(cause error) error {
	return fmt.Errorf("the file is damaged: %w; restore it from a copy, or save it again", cause)
}
