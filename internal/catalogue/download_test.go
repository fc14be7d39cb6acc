package catalogue

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const plantFile, plantRows = "power_plant/data.txt", "8 40 1010 90 480\n23 58 1011 74 445\n"

// site is a server on loopback, and a store that knows no other address.
type site struct {
	Store
	server   *httptest.Server
	requests atomic.Int32
	entry    Entry
}

// newSite serves a two-row version of power_plant through handle.
func newSite(t *testing.T, handle http.HandlerFunc) *site {
	s := &site{Store: NewStore("", t.TempDir()), entry: must(Find("power_plant"))}
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handle(w, r)
	}))
	t.Cleanup(s.server.Close)
	s.entry.Rows = 2
	s.sources = map[string]source{plantFile: {s.server.URL + "/data.txt", int64(len(plantRows)), fmt.Sprintf("%x", sha256.Sum256([]byte(plantRows)))}}
	return s
}

func serve(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) }
}

func (s *site) wantFailure(t *testing.T, parts ...string) {
	t.Helper()
	_, _, err := s.Load(t.Context(), s.entry)
	wantError(t, err, parts...)
	if left := must(filepath.Glob(filepath.Join(s.Cache, "*", "*", "*"))); left != nil {
		t.Errorf("the failure left %q", left)
	}
}

func put(t *testing.T, root, name, content string) {
	path := filepath.Join(root, filepath.FromSlash(name))
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestDownloadIsCachedAndMended(t *testing.T) {
	s := newSite(t, serve(plantRows))
	for step, requests := range []int32{1, 1, 2} {
		if step == 2 {
			put(t, s.Cache, "upstream/"+plantFile, strings.Replace(plantRows, "445", "999", 1))
		}
		got, _ := load(t, s.Store, s.entry)
		if output := must(got.Column("PE")).Values[1]; output != 445 || s.requests.Load() != requests || s.Status(s.entry) != "ready" {
			t.Errorf("load %d gave %v after %d requests, want 445 after %d", step+1, output, s.requests.Load(), requests)
		}
	}
}

func TestDownloadFollowsARedirect(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/moved" {
			http.Redirect(w, r, "/moved", http.StatusFound)
			return
		}
		serve(plantRows)(w, r)
	})
	load(t, s.Store, s.entry)
}

func TestRedirectMayNotDropEncryption(t *testing.T) {
	from, to := httptest.NewRequest(http.MethodGet, "https://127.0.0.1/", nil), httptest.NewRequest(http.MethodGet, "http://127.0.0.1/", nil)
	wantError(t, client.CheckRedirect(to, []*http.Request{from}), "without encryption")
}

func TestBadDownloadsAreNamedAndLeaveNothing(t *testing.T) {
	for want, handle := range map[string]http.HandlerFunc{
		"404 Not Found": http.NotFound,
		"SHA-256":       serve(strings.Replace(plantRows, "8", "9", 1)),
		"larger than":   serve(strings.Repeat(plantRows, 1000)),
		"too many redirects": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		},
		"cut off after 5 bytes": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(plantRows)))
			serve(plantRows[:5])(w, r)
		},
	} {
		t.Run(want, func(t *testing.T) { newSite(t, handle).wantFailure(t, "power_plant", want, FolderVariable) })
	}
	t.Run("offline", func(t *testing.T) {
		s := newSite(t, serve(plantRows))
		s.server.Close()
		s.wantFailure(t, "cannot be reached", FolderVariable)
	})
	t.Run("stalled", func(t *testing.T) {
		s := newSite(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		s.patience = 20 * time.Millisecond
		s.wantFailure(t, "sent nothing")
	})
}

func TestDownloadCanBeStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s := newSite(t, func(_ http.ResponseWriter, r *http.Request) {
		stop()
		<-r.Context().Done()
	})
	if _, _, err := s.Load(ctx, s.entry); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFolderStandsInForTheNetwork(t *testing.T) {
	s := newSite(t, serve(plantRows))
	s.Folder = t.TempDir()
	s.wantFailure(t, "is not in", "stonotes data fetch --to")

	put(t, s.Folder, "prepared/regression/power_plant.csv.gz", "AT,V,AP,RH,PE\n1,2,3,4,5\n")
	s.wantFailure(t, "gives 1 rows and 5 columns, not 2 and 5")
	put(t, s.Folder, "prepared/regression/power_plant.csv.gz", "AT,V,AP,RH,PE\n1,2,3,4,5\n6,7,8,9,10\n")
	load(t, s.Store, s.entry)

	put(t, s.Folder, "upstream/"+plantFile, "changed")
	s.wantFailure(t, "SHA-256", "replace it")
	put(t, s.Folder, "upstream/"+plantFile, plantRows)
	load(t, s.Store, s.entry)

	s.entry = must(Find("twins"))
	s.wantFailure(t, "has no download", "prepared/causal/twins.csv.gz")
	if n := s.requests.Load(); n != 0 {
		t.Errorf("%d requests went to the network", n)
	}
}

func TestDownloadsWithNoChecksumAreCheckedByShape(t *testing.T) {
	for name, c := range map[string]struct{ member, header, row string }{
		"year":      {"YearPredictionMSD.txt", "", "2001" + strings.Repeat(",0.5", 90) + "\n"},
		"ct_slices": {"slice_localization_data.csv", "patientId," + strings.Join(numbered("value", 384), ",") + ",reference\n", strings.Repeat("0,", 385) + "2001\n"},
	} {
		t.Run(name, func(t *testing.T) {
			var archive bytes.Buffer
			z := zip.NewWriter(&archive)
			must(io.WriteString(must(z.Create(c.member)), c.header+c.row+c.row))
			if err := z.Close(); err != nil {
				t.Fatal(err)
			}
			s := newSite(t, serve(archive.String()))
			s.entry = must(Find(name))
			s.sources[s.entry.files[0]] = source{url: s.server.URL, bytes: 1 << 20}
			s.wantFailure(t, "gives 2 rows")

			s.entry.Rows = 2
			got, _ := load(t, s.Store, s.entry)
			if last := got.Columns[len(got.Columns)-1]; last.Name != s.entry.Response || last.Values[0] != 2001 {
				t.Errorf("the last column is %s, starting with %v", last.Name, last.Values[0])
			}
		})
	}
}
