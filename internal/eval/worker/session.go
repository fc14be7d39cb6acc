package worker

import "context"

// session adapts the evaluator to the worker's plain types.
type session struct{}

func newSession() (*session, error) { return &session{}, nil }

func (*session) run(context.Context, int, string) (values []any, warnings []string, failure *Error) {
	return nil, nil, newError("InternalError", "this build has no evaluator")
}

func (*session) variables() []Variable           { return nil }
func (*session) complete(string, int) Completion { return Completion{} }
func (*session) inspect(string, int) string      { return "" }
