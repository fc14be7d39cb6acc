package catalogue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/stonotes/stonotes/internal/atomicfile"
	"github.com/stonotes/stonotes/internal/progress"
)

var errWrongContent = errors.New("its SHA-256 is not that of the published file")

// obtain returns the path of a checked copy of a published file.
func (s Store) obtain(ctx context.Context, file string) (string, error) {
	src := s.sources[file]
	if handedOut := existing(s.Folder, "upstream", file); handedOut != "" {
		if err := src.checkFile(handedOut); err != nil {
			return "", fmt.Errorf("%s: %w; replace it with %s", handedOut, err, src.url)
		}
		return handedOut, nil
	}
	cached := filepath.Join(s.Cache, "upstream", filepath.FromSlash(file))
	switch {
	case s.Cache == "":
		return "", fmt.Errorf("there is no cache folder for downloads; set HOME, or set %s to a folder of data", FolderVariable)
	case src.checkFile(cached) == nil:
		return cached, nil
	case s.Folder != "":
		return "", fmt.Errorf("%s is damaged; unset %s to download it again", cached, FolderVariable)
	}
	if err := s.download(ctx, src, cached); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", fmt.Errorf("cannot download %s: %w; try again, or save it as upstream/%s in a folder that %s names", src.url, err, file, FolderVariable)
	}
	return cached, nil
}

func (src source) checkFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if src.sha256 == "" {
		return nil
	}
	return src.copyChecked(io.Discard, f)
}

// copyChecked copies content, and fails unless it is the published file.
func (src source) copyChecked(w io.Writer, content io.Reader) error {
	sum := sha256.New()
	n, err := io.Copy(io.MultiWriter(w, sum), io.LimitReader(content, src.bytes+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("it was cut off after %d bytes", n)
	case err != nil:
		return err
	case n > src.bytes:
		return fmt.Errorf("it is larger than the %d bytes expected", src.bytes)
	case src.sha256 != "" && hex.EncodeToString(sum.Sum(nil)) != src.sha256:
		return errWrongContent
	}
	return nil
}

var client = &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) >= 10:
		return errors.New("too many redirects")
	case via[0].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("redirected to an address without encryption")
	}
	return nil
}}

// download fetches src to target, which appears only when it is whole and right.
func (s Store) download(ctx context.Context, src source, target string) error {
	ctx, task := progress.Start(ctx, "Downloading "+path.Base(src.url), 0)
	defer task.Finish()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(s.patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", s.patience)) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, src.url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("the server cannot be reached (%w)", errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	task.Stage("", max(response.ContentLength, 0))
	return atomicfile.Write(target, func(file io.Writer) error {
		return src.copyChecked(io.MultiWriter(file, meter(func(n int) {
			watchdog.Reset(s.patience)
			task.Add(int64(n))
		})), response.Body)
	})
}

// meter is a writer that only reports how much it was given.
type meter func(n int)

func (m meter) Write(p []byte) (int, error) {
	m(len(p))
	return len(p), nil
}
