package progress

import (
	"testing"
)

func TestOnlyTheOutermostTaskReports(t *testing.T) {
	var got []Update
	ctx, outer := Start(With(t.Context(), func(u Update) { got = append(got, u) }), "outer", 10)
	_, inner := Start(ctx, "inner", 5)
	inner.Add(1)
	inner.Finish()
	outer.Stage("second half", 4)
	outer.Add(9)
	outer.Finish()
	outer.Add(1)

	for _, u := range got {
		if u.Task != "outer" {
			t.Errorf("got an update of %q", u.Task)
		}
	}
	want := Update{Task: "outer", Stage: "second half", Done: 4, Total: 4, Finished: true}
	if last := got[len(got)-1]; last != want {
		t.Errorf("last update = %+v, want %+v", last, want)
	}
}
