package worker

import (
	"fmt"
	"os"
	"strings"
)

// explainLoss says why a worker ended, given the runtime's crash report.
func explainLoss(killed bool, state *os.ProcessState, crash string) *Error {
	var (
		cause  string
		detail []string
	)
	switch {
	case strings.Contains(crash, "stack overflow"):
		cause = "the stack overflowed; look for a function that calls itself without end"
	case strings.Contains(crash, "out of memory"), strings.Contains(crash, "cannot allocate memory"):
		cause = "memory ran out; look for a slice or map that is too large or grows without end"
	case strings.Contains(crash, "fatal error: concurrent map"):
		cause = "goroutines used a map at the same time; guard it with a sync.Mutex"
	case crash != "":
		const most = 12
		lines := strings.Split(strings.TrimSpace(crash), "\n")
		cause, detail = "compiled code crashed ("+lines[0]+")", lines[1:min(len(lines), most)]
	case killed:
		cause = "the cell ignored Stop and was ended by force"
	case state == nil || state.Exited():
		cause = fmt.Sprintf("the process that runs the cells ended (%v)", state)
	default:
		cause = fmt.Sprintf("the process that runs the cells was ended from outside (%v), most often because memory ran out", state)
	}
	return newError(WorkerLost, cause+". All variables are gone: run the cells that you need again.", detail...)
}
