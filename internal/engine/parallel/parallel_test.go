package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEveryIndexRunsOnce(t *testing.T) {
	counts := make([]int, 100)
	err := For(t.Context(), 7, len(counts), func(_ context.Context, _, i int) error {
		counts[i]++
		return nil
	})
	if err != nil || slices.Min(counts) != 1 || slices.Max(counts) != 1 {
		t.Errorf("counts = %v, err = %v", counts, err)
	}
}

func TestAPanicIsAnErrorAndStopsTheOthers(t *testing.T) {
	err := For(t.Context(), 2, 2, func(ctx context.Context, _, i int) error {
		if i == 1 {
			panic("boom")
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, ErrPanic) {
		t.Errorf("err = %v, want the panic", err)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("stop"))
	if err := For(ctx, 2, 5, func(context.Context, int, int) error { return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v, want context.Canceled", err)
	}
}
