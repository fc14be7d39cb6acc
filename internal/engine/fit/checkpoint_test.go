package fit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// request has whole numbers for data, so that they are the same on every processor.
func request(checkpoint string) Request {
	s := &data.Set{Rows: 240, Predictors: []data.Column{{Name: "a"}, {Name: "b"}}, Responses: []data.Column{{Name: "y"}}}
	for i := range s.Rows {
		a, b := i%17-8, i*7%13
		s.Predictors[0].Values = append(s.Predictors[0].Values, float64(a))
		s.Predictors[1].Values = append(s.Predictors[1].Values, float64(b))
		s.Responses[0].Values = append(s.Responses[0].Values, float64(a*a+i*5%11))
	}
	return Request{Data: s, Checkpoint: checkpoint, Workers: 2, Settings: model.Settings{
		Hidden: []int{4}, Activation: engine.Tanh, Trainer: model.SGHMC, Missing: data.Refuse, Epochs: 20, Batch: 32, Seed: 3,
	}}
}

// countdown is canceled once it has been asked often enough, so a test can stop
// a fit part of the way without a clock.
type countdown struct {
	context.Context
	cancel context.CancelFunc
	left   atomic.Int64
}

func (c *countdown) Done() <-chan struct{} {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Done()
}

func (c *countdown) Err() error {
	c.Done()
	return c.Context.Err()
}

func stopAfter(ctx context.Context, checks int64) context.Context {
	c := &countdown{}
	c.Context, c.cancel = context.WithCancel(ctx)
	c.left.Store(checks)
	return c
}

func TestTrainResumesToTheSameResult(t *testing.T) {
	for _, trainer := range []model.Trainer{model.SGHMC, model.IRO} {
		r := request("")
		r.Trainer = trainer
		want, err := Train(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		r.Checkpoint = filepath.Join(t.TempDir(), "fit")
		// No attempt is long enough to finish, so only resuming can.
		const coding, training = 20, 40
		got, stops := (*model.Model)(nil), -1
		for ; got == nil && stops < 100; stops++ {
			if got, err = Train(stopAfter(t.Context(), coding+training), r); err != nil && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
		if stops < 2 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: after %d stops the result differs or is missing", trainer, stops)
		}
	}
}

// A crash leaves whichever version of the file was written last.
func TestSelectResumesFromWhatACrashLeaves(t *testing.T) {
	want, err := Select(t.Context(), request(""))
	if err != nil {
		t.Fatal(err)
	}
	old := saveEvery
	saveEvery = 0
	path, versions := filepath.Join(t.TempDir(), "fit"), map[string]bool{}
	done := make(chan error)
	go func() {
		_, err := Select(t.Context(), request(path))
		done <- err
	}()
	for running := true; running; {
		select {
		case err := <-done:
			if running = false; err != nil {
				t.Fatal(err)
			}
		default:
		}
		if file, err := os.ReadFile(path); err == nil && (len(versions) < 6 || !running) {
			versions[string(file)] = true
		}
	}
	saveEvery = old
	for file := range versions {
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Select(t.Context(), request(path)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("resuming from %d bytes gives another result; err = %v", len(file), err)
		}
	}
}

func TestACheckpointOfAnotherFitIsRefusedAndKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fit")
	if _, err := Train(t.Context(), request(path)); err != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(path)
	for want, change := range map[string]func(*Request){
		"other settings":        func(r *Request) { r.Seed++ },
		"other data":            func(r *Request) { r.Data.Responses[0].Values[5]++ },
		"folder does not exist": func(r *Request) { r.Checkpoint = filepath.Join(path+"s", "fit") },
		"not a stonotes":        func(r *Request) { r.Checkpoint = "checkpoint_test.go" },
	} {
		r := request(path)
		change(&r)
		if _, err := Train(t.Context(), r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("err = %v, want %q", err, want)
		}
	}
	if after, _ := os.ReadFile(path); string(after) != string(before) {
		t.Error("the checkpoint was changed")
	}
}

// The golden file was saved, part of the way through, by the release that
// introduced its format version. It must never change.
func TestGoldenCheckpointResumes(t *testing.T) {
	golden, err := checkpointFile.Load("testdata/train-v1.checkpoint")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "fit")
	if err := checkpointFile.Save(path, golden); err != nil {
		t.Fatal(err)
	}
	original, _ := os.ReadFile("testdata/train-v1.checkpoint")
	if saved, _ := os.ReadFile(path); string(saved) != string(original) {
		t.Error("the checkpoint loses something in loading and saving")
	}
	// A mark that no run would make shows that the stored part is kept, not redone.
	stored := golden.Runs["train"]
	stored.Trace[0].Monitor = 42
	if err := checkpointFile.Save(path, golden); err != nil {
		t.Fatal(err)
	}
	m, err := Train(t.Context(), request(path))
	if err != nil {
		t.Fatal(err)
	}
	if stored.Done || stored.Step == 0 || !reflect.DeepEqual(m.Trace[:len(stored.Trace)], stored.Trace) || m.Loss[0] >= stored.Trace[len(stored.Trace)-1].Train {
		t.Errorf("the run did not go on from step %d: trace %v", stored.Step, m.Trace)
	}
}

func TestDivergenceIsNotBlamedOnTheCheckpoint(t *testing.T) {
	old := saveEvery
	saveEvery = 0
	t.Cleanup(func() { saveEvery = old })
	r := request(filepath.Join(t.TempDir(), "fit"))
	r.Rate = 1e300
	if _, err := Train(t.Context(), r); !errors.Is(err, engine.ErrDiverged) || strings.Contains(err.Error(), "checkpoint") {
		t.Errorf("err = %v", err)
	}
}
