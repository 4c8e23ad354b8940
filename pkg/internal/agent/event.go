package agent

import (
	"encoding/json"
	"iter"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

// Type says what happened in a conversation.
type Type string

// The types of event.
const (
	Start   Type = "start"   // a conversation begins, or is resumed by a new process
	Restore Type = "restore" // its history was reloaded, rewound or compacted
	Prompt  Type = "prompt"  // Text is about to go to the model
	Call    Type = "call"    // the model wants to use a tool
	Text    Type = "text"    // the model said Text in mid-turn
	Propose Type = "propose" // the model wrote Text in the host's own plan mode
	Accept  Type = "accept"  // the user approved the host's own plan, given in Text if known
	Stop    Type = "stop"    // the model is about to end its turn, with Text
	Refresh Type = "refresh" // nothing happened, but the reply can reach the model
	Command Type = "command" // the user ran the host command Name, with the argument Text
	Tool    Type = "tool"    // a call of pmode's own tool Name passed the gate; run it
)

// Origin says who wrote a prompt. Only the user's can steer pmode.
type Origin string

// The origins. The zero Origin is not the user.
const (
	FromUser  Origin = "user"
	FromAgent Origin = "agent"
	FromHost  Origin = "host"
	FromPmode Origin = "pmode"
)

// Asker says who would put a question to the user.
type Asker string

// The askers. Anything else means that nobody can be asked, and an ask is a block.
const (
	Nobody     Asker = ""
	HostPrompt Asker = "host"   // the host asks, and keeps the answer to itself
	Dialog     Asker = "dialog" // the host offers Reply.Choices, then repeats the event with an Answer
)

// Event is something that happened in a host. docs/generic-host.md describes its
// JSON form, which is a stable interface.
type Event struct {
	Type Type   `json:"type"`
	Host string `json:"-"`
	// Conversation is empty only for a call from outside any agent.
	Conversation string `json:"conversation"`
	// Dir is the host's working directory when the conversation starts. It selects
	// the project, and is ignored from then on.
	Dir string `json:"cwd"`
	// Log says where the host wants the decision log.
	Log session.LogLocation `json:"-"`
	// Planning says that the host's own plan mode is on. It counts as pmode's.
	Planning bool `json:"planning"`

	Text   string `json:"text"`
	Origin Origin `json:"origin"` // of a Prompt
	Name   string `json:"name"`   // of a Command or Tool
	// Input holds the arguments of a Tool.
	Input json.RawMessage `json:"input"`

	// Mode is the mode given on the host's command line, for Start.
	Mode string `json:"mode"`
	// Snapshot is the last View.Snapshot in the live branch, for Start and Restore.
	// It is nil for hosts that keep none.
	Snapshot *string `json:"snapshot"`

	Call  call.Call `json:"call"`
	Asker Asker     `json:"asker"`
	// Answer is what the user said to the Dialog about this call.
	Answer *Answer `json:"answer"`
	// NoAsk leaves default mode's prompt to the host. Such calls are allowed, with
	// the kind gate.KindDefault.
	NoAsk bool `json:"noAsk"`
	// Mute says that the reply cannot reach the model, so Context should wait.
	Mute bool `json:"mute"`
	// Served is set when the call goes to pmode's MCP server.
	Served *Served `json:"-"`
	// History is the conversation so far. Only the reviewer reads it.
	History iter.Seq2[call.Entry, error] `json:"-"`

	Aborted bool `json:"aborted"` // Stop: the turn was interrupted or failed
	Waiting bool `json:"waiting"` // Stop: a background task is still running
}

// Answer is the user's reply to an ask.
type Answer struct {
	Choice string `json:"choice"` // a Choice's value; any other blocks
	// Reason repeats the ask's, so that the reviewer is not consulted twice.
	Reason string `json:"reason"`
}

// Served identifies a call of one of pmode's tools, as both a hook and the MCP
// server see it.
type Served struct {
	Tool  string
	Input json.RawMessage
	ID    string // the host's id for the call, if it tells both
}

// Reply is pmode's answer to an event. All its text is safe to show on a terminal.
type Reply struct {
	// Decision answers a Call. Its outcome is Ask only if the event named an Asker.
	gate.Decision
	// Message explains a block to the model, or an ask to the user.
	Message string `json:"message,omitempty"`
	// Deferred says that the Call is allowed only because of NoAsk, so the host's own
	// approvals should decide.
	Deferred bool `json:"deferred,omitzero"`
	// Choices are the answers to a Dialog, or the commands to offer for a new plan.
	Choices []Choice `json:"choices,omitempty"`

	// Context is for the model: its mode and open steps, when it needs telling.
	Context string `json:"context,omitempty"`
	// Notice is for the user.
	Notice string `json:"notice,omitempty"`
	// Send is a message that starts or continues a turn.
	Send string `json:"send,omitempty"`
	// Handled says that the prompt was pmode's and must not go to the model.
	Handled bool `json:"handled,omitzero"`
	// Result is the output of a Tool.
	Result string `json:"result,omitempty"`
	// Error says why nothing was done. It is for the user, or after Tool the model.
	Error string `json:"error,omitempty"`

	View *View `json:"view,omitempty"`
}

// Choice is one entry of a menu.
type Choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}
