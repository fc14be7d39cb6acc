package eval

import "github.com/stonotes/stonotes/internal/eval/help"

// Complete returns the ways to finish the word that ends at a byte offset of code.
func (s *Session) Complete(code string, offset int) help.Completion {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() { _ = recover() }() // go/types may give up on broken syntax, and then there is no help
	return help.Complete(s.scope, code, offset)
}

// Inspect returns plain text about the name or the call at a byte offset of code, or "".
func (s *Session) Inspect(code string, offset int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() { _ = recover() }() // as in Complete
	return help.Inspect(s.scope, code, offset)
}
