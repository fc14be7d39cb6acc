//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/stonotes/stonotes/internal/testenv"
)

// patience bounds each wait for a page, generously enough for a loaded machine.
const patience = 4 * time.Minute

// A browser is one tab of a headless Chromium. Its methods end the test on an error.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path),
			chromedp.DisableGPU,
			chromedp.Flag("disable-component-update", true),
			chromedp.Flag("disable-quic", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), // it stays offline
		)
		allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		t.Cleanup(stopAllocator)
		ctx, stop := chromedp.NewContext(allocator)
		t.Cleanup(stop)
		// The browser lives as long as the context of its first action.
		if err := chromedp.Do(ctx); err != nil {
			testenv.Missing(t, fmt.Sprintf("%s does not start: %v", path, err))
		}
		return browser{t, ctx}
	}
	testenv.Missing(t, "Chromium is not on PATH")
	return browser{}
}

func (b browser) do(what string, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	act(b, what, chromedp.Steps(steps...))
}

// wait returns once the JavaScript condition holds.
func (b browser) wait(what, condition string, args ...any) {
	b.t.Helper()
	act(b, "waiting for "+what, chromedp.Poll[bool]("Boolean("+script(condition, args)+")",
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(patience)))
}

// evaluate returns the value of JavaScript, after waiting for it if it is a promise.
func evaluate[T any](b browser, code string, args ...any) T {
	b.t.Helper()
	return act(b, code, chromedp.Evaluate[T](script(code, args), chromedp.EvalAwaitPromise))
}

// script puts the arguments, as JSON, in place of the verbs of code.
func script(code string, args []any) string {
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	return fmt.Sprintf(code, quoted...)
}

func act[T any](b browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		ctx, cancel := context.WithTimeout(b.ctx, 10*time.Second)
		defer cancel()
		page, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`document.body.innerText.replace(/\s+/g, " ").slice(-2000)`))
		b.t.Fatalf("%s: %v\nThe page ends with:\n%s", what, err, page)
	}
	return value
}
