//go:build hosts

package hosttest

import "crypto/rand"

// Object is a JSON object.
type Object = map[string]any

// A Step is one reply of the scripted model.
type Step struct {
	text    string
	actions []action
	status  int  // an HTTP error, if not 0
	waits   bool // for the host to hang up first
}

// An action is a tool call that belongs to no host yet: one of the types below, or a
// toolCall, which is passed on as it is.
type action any

type (
	shell struct{ command string }
	read  struct{ path string }
	write struct{ path, content string }
	edit  struct{ path, from, to string }
	mcp   struct {
		server, tool string
		args         Object
	}
	subagent struct {
		task  string // unique, so that it tells the subagent's requests from the rest
		steps []Step
	}
)

// A toolCall is an action in one host's terms.
type toolCall struct {
	id, name string
	args     Object

	// Codex alone has these.
	namespace string
	input     string                     // free text in place of args
	then      func(result string) []Step // steps to play before the script goes on
}

// Say answers with text, which ends the turn.
func Say(text string) Step { return Step{text: text} }

// Shell runs a command.
func Shell(command string) Step { return do(shell{command}) }

// Read reads a file. Here and below, a path is taken as by [Rig.Path].
func Read(path string) Step { return do(read{path}) }

// Write makes a file. Codex ends it with a newline in any case.
func Write(path, content string) Step { return do(write{path, content}) }

// Edit replaces whole lines of a file, given without the last newline. Some hosts insist
// on a [Read] first.
func Edit(path, from, to string) Step { return do(edit{path, from, to}) }

// MCP calls a tool of an MCP server. In pi, where pmode is an extension, it calls an
// extension's tool of that name.
func MCP(server, tool string, args Object) Step { return do(mcp{server, tool, args}) }

// Tool calls a tool by the host's own name for it.
func Tool(name string, args Object) Step { return do(toolCall{name: name, args: args}) }

// Freeform calls one of Codex's tools whose input is plain text.
func Freeform(name, input string) Step { return do(toolCall{name: name, input: input}) }

// Subagent starts a subagent and waits while it plays steps, the last of which is a
// [Say]. In Codex the waiting is a second call, with a request and a result of its own.
// Pi has no subagents.
func Subagent(steps ...Step) Step { return do(subagent{"Side task " + rand.Text(), steps}) }

// Fail answers with an HTTP error. Hosts retry 429 and 5xx, and each try takes a step.
func Fail(status int) Step { return Step{status: status} }

// Together joins steps into one reply: text and a call, say, or several calls.
func Together(steps ...Step) Step {
	var all Step
	for _, s := range steps {
		all.text += s.text
		all.actions = append(all.actions, s.actions...)
	}
	return all
}

func do(a action) Step { return Step{actions: []action{a}} }
