package stonet

import (
	"context"

	"github.com/stonotes/stonotes/internal/progress"
)

// Progress is how far a long call has come.
type Progress struct {
	Task     string // such as "Fitting"
	Stage    string // the current part of it; may be empty
	Done     int64
	Total    int64 // an estimate; 0 when unknown
	Finished bool  // the call's last report, also after an error
}

// WithProgress returns a context under which long calls report their progress,
// about ten times a second. A notebook's ctx already does, and a nil report
// silences it. report may be called from any goroutine, and should be quick.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	if report == nil {
		return progress.With(ctx, nil)
	}
	return progress.With(ctx, func(u progress.Update) { report(Progress(u)) })
}
