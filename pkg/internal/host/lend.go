package host

import (
	"bufio"
	"io"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
)

// Lender is a host whose own model can review calls, so that the reviewer needs no key.
type Lender interface {
	Installer
	// Lend returns that model. It is called before every event, and must do no I/O.
	// Outside a conversation, the exchange has only its Env.
	Lend(Exchange) reviewer.Host
}

// InReview is the variable that is set for a host's program while it answers a review. A hook
// that the program runs all the same leaves the state alone, and refuses any tool call.
const InReview = "PMODE_IN_REVIEW"

// Duplex is the line to a shim that keeps the hook's input open, to answer the reviewer's questions.
type Duplex struct {
	Out io.Writer
	In  *bufio.Reader // what follows the payload; [Hook.Run] sets it
}
