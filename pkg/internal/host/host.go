// Package host is what pmode needs from each agent program that it serves.
//
// A host is a package below this one. It translates the program's payloads into
// [agent.Event] values and the replies back, and holds no policy. Besides [Host]
// it may implement [Installer], [Archivist] and [Lender].
package host

import (
	"github.com/pmode/pmode/pkg/internal/agent"
)

// Host speaks one agent program's hook protocol.
type Host interface {
	// Name is the host's name on pmode's command line.
	Name() string
	// Answer returns the reply to one payload, to be sent as JSON; nil is silence.
	// It ignores events and fields that it does not know.
	Answer(Exchange) (any, error)
	// Refuse returns the reply for when pmode itself has failed, perhaps because the
	// payload is cut or empty. The reply blocks a tool call, and never holds up a
	// prompt or the end of a turn.
	Refuse(payload []byte, message string) any
}

// Line is a reply that is sent as it stands, and not as JSON.
type Line string

// Env is the machine as a host sees it.
type Env struct {
	Home     string
	Getenv   func(string) string
	Binary   string // the absolute path of pmode
	StateDir string // pmode's own
}

// NewEnv returns the machine that sup works on.
func NewEnv(sup *agent.Supervisor) Env { return Env{sup.Home, sup.Getenv, sup.Binary, sup.Store.Dir} }

// Exchange is one run of a hook.
type Exchange struct {
	Env
	Payload []byte
	Duplex  *Duplex // nil unless the sender waits for questions
	// Handle acts on an event. A payload may make any number of them.
	Handle func(agent.Sender, agent.Event) agent.Reply
}
