package kernel_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func wantOutline(t *testing.T, got cell, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got.outline()); diff != "" {
		t.Errorf("the outputs differ (-want +got):\n%s", diff)
	}
}

func TestSilentCellsLeaveNoTrace(t *testing.T) {
	c := start(t)
	c.run("x := 1")
	silent := c.finish(c.send(c.shell, "execute_request", object{"code": `x++; fmt.Print("a"); show(x); x`, "silent": true}))
	if silent.Status != "ok" || silent.Count != 1 || len(silent.outputs) > 0 {
		t.Errorf("a silent cell has status %q, count %d and outputs %q", silent.Status, silent.Count, silent.outline())
	}
	unstored := c.finish(c.send(c.shell, "execute_request", object{"code": "x", "store_history": false}))
	wantOutline(t, unstored, "execute_result 2")
	if got := c.run("x * 10").Count; got != 2 {
		t.Errorf("the second stored cell has count %d", got)
	}
	history := c.request(c.shell, "history_request", object{"hist_access_type": "tail", "n": 10, "output": true}).History
	if got, want := fmt.Sprint(history), "[[1 1 [x := 1 <nil>]] [1 2 [x * 10 20]]]"; got != want {
		t.Errorf("the history is %s, want %s", got, want)
	}
}

func TestUserExpressions(t *testing.T) {
	c := start(t)
	reply := c.finish(c.send(c.shell, "execute_request", object{
		"code": "x := 6", "user_expressions": object{"good": "x * 7", "bad": "nothing"},
	}))
	good, bad := reply.Expressions["good"], reply.Expressions["bad"]
	if reply.Status != "ok" || good.Data["text/plain"] != "42" || bad.Status != "error" {
		t.Errorf("the reply is %+v", reply)
	}
	wantOutline(t, reply)
}

func TestStopOnError(t *testing.T) {
	c := start(t)
	for stop, want := range map[bool]string{true: "aborted", false: "ok"} {
		// The cell waits for an answer, so the next one is queued when it fails.
		failing := c.send(c.shell, "execute_request", object{
			"code": `panic(must(display.Input("")))`, "stop_on_error": stop, "allow_stdin": true,
		})
		queued := c.submit("1")
		c.await(c.stdin, failing)
		c.send(c.stdin, "input_reply", object{"value": "boom"})
		wantContains(t, c.finish(failing).Evalue, "boom")
		if got := c.finish(queued).Status; got != want {
			t.Errorf("with stop_on_error %v the queued cell has status %q", stop, got)
		}
		c.expect("2", "2")
	}
}

func TestInput(t *testing.T) {
	c := start(t)
	answer := func(id, prompt string, password bool, value string) {
		t.Helper()
		if q := c.await(c.stdin, id); q.Type != "input_request" || q.Prompt != prompt || q.Password != password {
			t.Errorf("the question is %+v", q)
		}
		c.send(c.stdin, "input_reply", object{"value": value})
	}
	id := c.submit(`must(display.Input("Name? ")) + must(display.Password("Word? "))`)
	answer(id, "Name? ", false, "Zoë ")
	answer(id, "Word? ", true, "sesame")
	wantOutline(t, c.finish(id), "execute_result Zoë sesame")

	id = c.submit(`var a, b, c int; fmt.Print("Three numbers: "); fmt.Scan(&a, &b, &c); a + b + c`)
	answer(id, "", false, "1 2")
	answer(id, "", false, "39")
	wantOutline(t, c.finish(id), "stdout Three numbers: ", "execute_result 42")

	for _, code := range []string{`must(display.Input(""))`, "must(fmt.Scan(&a))"} {
		if got := c.finish(c.send(c.shell, "execute_request", object{"code": code, "allow_stdin": false})); got.Status != "error" {
			t.Errorf("with nobody to ask, %s has status %q", code, got.Status)
		}
		id = c.submit(code)
		c.await(c.stdin, id)
		c.interrupt()
		if got := c.finish(id); got.Ename != "Interrupted" {
			t.Errorf("stopped at its question, %s ends with %q", code, got.Ename)
		}
	}
	id = c.submit("must(fmt.Scan(&a)); a + b")
	answer(id, "", false, "5")
	wantOutline(t, c.finish(id), "execute_result 7")
}

func TestUpdateAndClear(t *testing.T) {
	c := start(t)
	shown := c.run(`display.ShowAs("status", "one")`)
	updated := c.run(`fmt.Print("a"); display.Clear(true); display.Update("status", display.HTML("two"))`)
	wantOutline(t, shown, "display_data one")
	wantOutline(t, updated, "stdout a", "clear_output", "update_display_data two")
	if shown.outputs[0].Transient["display_id"] != "status" || updated.outputs[2].Transient["display_id"] != "status" || !updated.outputs[1].Wait {
		t.Errorf("the outputs are %+v and %+v", shown.outputs, updated.outputs)
	}
}

func TestIsComplete(t *testing.T) {
	c := start(t)
	for code, want := range map[string]string{
		"x := 1":             "complete ",
		"%cd ..":             "complete ",
		"fmt.Println?":       "complete ",
		"x := 1 +":           "incomplete ",
		"for {\n\tif true {": "incomplete \t\t",
		"s := `{":            "incomplete ",
		"f(x))":              "invalid ",
	} {
		if m := c.request(c.shell, "is_complete_request", object{"code": code}); m.Status+" "+m.Indent != want {
			t.Errorf("%q is %q with indent %q, want %q", code, m.Status, m.Indent, want)
		}
	}
}

func TestOddRequestsGetAnAnswer(t *testing.T) {
	c := start(t)
	if m := c.request(c.shell, "comm_info_request", object{}); m.Status != "ok" || m.Comms == nil {
		t.Errorf("comm_info_reply is %+v", m)
	}
	c.awaitOutput(c.send(c.shell, "comm_open", object{"comm_id": "1", "target_name": "widget"}), "comm_close", "")
	for msgType, content := range map[string]object{
		"execute_request": {"code": 5},
		"history_request": {"hist_access_type": "sideways"},
		"future_request":  {},
	} {
		if m := c.request(c.shell, msgType, content); m.Status != "error" || m.Evalue == "" {
			t.Errorf("the reply to %s %v is %+v", msgType, content, m)
		}
	}
	for _, cursor := range []int{-1, 1000} {
		if m := c.request(c.shell, "complete_request", object{"code": "fmt.P", "cursor_pos": cursor}); m.Status != "ok" {
			t.Errorf("completing at %d fails: %s", cursor, m.Evalue)
		}
	}
}

func TestShutdownEndsARunningCell(t *testing.T) {
	c := start(t)
	c.awaitOutput(c.submit(`fmt.Print("running"); for {}`), "stream", "running")
	if m := c.request(c.control, "shutdown_request", object{"restart": true}); m.Status != "ok" || !m.Restart {
		t.Errorf("shutdown_reply is %+v", m)
	}
	select {
	case <-c.exited:
		if !c.cmd.ProcessState.Success() {
			t.Errorf("the kernel ended with %v", c.cmd.ProcessState)
		}
	case <-time.After(patience):
		t.Error("the kernel runs on")
	}
}
