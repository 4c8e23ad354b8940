// Package host is what pmode needs from each agent program that it serves.
//
// A host is a package below this one. It translates the program's payloads into
// [agent.Event] values and the replies back, and holds no policy. Besides [Host]
// it may implement [Installer], [Archivist] and [Lender].
package host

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
