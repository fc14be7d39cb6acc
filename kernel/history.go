package kernel

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// history holds the cells of this run of the kernel, which is session 1.
type history []historyEntry

const historySession = 1

type historyEntry struct {
	line   int
	code   string
	output *string // nil if the cell had no result
}

type historyRequest struct {
	Access  string `json:"hist_access_type"`
	Output  bool
	Session int // 0 is the present one
	Start   int
	Stop    int // 0 means to the end
	N       *int
	Pattern string
	Unique  bool
}

func (h history) find(r historyRequest) (object, error) {
	var found history
	switch r.Access {
	case "tail":
		found = h.last(r.N)
	case "range":
		found = h.where(func(e historyEntry) bool {
			return (r.Session == 0 || r.Session == historySession) && e.line >= r.Start && (r.Stop == 0 || e.line < r.Stop)
		})
	case "search":
		pattern, err := compileGlob(r.Pattern)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		found = h.where(func(e historyEntry) bool {
			repeated := seen[e.code]
			seen[e.code] = r.Unique
			return !repeated && pattern.MatchString(e.code)
		}).last(r.N)
	default:
		return nil, fmt.Errorf("hist_access_type is %q; use tail, range or search", r.Access)
	}

	rows := make([][3]any, len(found))
	for i, e := range found {
		rows[i] = [3]any{historySession, e.line, e.code}
		if r.Output {
			rows[i][2] = [2]*string{&e.code, e.output}
		}
	}
	return object{"status": "ok", "history": rows}, nil
}

// where returns the entries that keep accepts, asking about the newest first.
func (h history) where(keep func(historyEntry) bool) history {
	var kept history
	for _, e := range slices.Backward(h) {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (h history) last(n *int) history {
	if n == nil {
		return h
	}
	return h[len(h)-max(0, min(*n, len(h))):]
}

// compileGlob reads * and ?, which unlike path.Match's also match slashes.
func compileGlob(glob string) (*regexp.Regexp, error) {
	if glob == "" {
		glob = "*"
	}
	return regexp.Compile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(glob)) + "$")
}
