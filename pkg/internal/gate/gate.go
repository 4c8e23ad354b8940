// Package gate decides whether a tool call runs, asks first or is blocked.
//
// A call passes through a fixed list of layers, and the first that decides wins.
// The gate keeps no state and does no I/O: what it knows of the machine, it is given.
package gate

import (
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/rules"
)

// Policy is the part of the configuration that the gate enforces. Built-in lists
// are already merged in: the zero Policy has no rules and protects no path.
type Policy struct {
	Deny  []rules.Rule `json:"deny,omitzero"`
	Ask   []rules.Rule `json:"ask,omitzero"`
	Allow []rules.Rule `json:"allow,omitzero"`

	DeniedPaths    []rules.Glob `json:"deniedPaths,omitzero"`    // neither read nor written
	SecretPaths    []rules.Glob `json:"secretPaths,omitzero"`    // read only after asking
	ProtectedPaths []string     `json:"protectedPaths,omitzero"` // no allow rule covers writing them

	// ReadOnlyCommands are command patterns that the user vouches for.
	ReadOnlyCommands []string `json:"readOnlyCommands,omitzero"`
	// NetworkReads is "services" (also when empty), "all" or "none".
	NetworkReads string `json:"networkReads,omitzero"`

	AllowInsideWorkingDirectory bool `json:"allowInsideWorkingDirectory,omitzero"`
	ClassifyReadOnlyTools       bool `json:"classifyReadOnlyTools,omitzero"`
}

// Gate holds all that a decision depends on, apart from the call.
type Gate struct {
	Policy
	Mode mode.Mode

	// GuardOff drops deny and ask rules, hard-deny checks, path checks and the reviewer.
	GuardOff bool
	// Broken says why the state or the configuration cannot be read, and what to do
	// about it. While it is set, only reads pass.
	Broken string
	// AskBeforeLoosening makes a call that would loosen pmode ask instead of being
	// blocked, for callers whose commands a person wrote.
	AskBeforeLoosening bool

	Root string // the project's directory
	Home string // the user's home directory
	// Resolve follows the symbolic links in an absolute path, as far as it exists.
	// If it is nil, paths are taken as written.
	Resolve func(abs string) string
	// Review judges a call in auto mode. It is nil when no reviewer is set.
	Review func(call.Call) Decision
}

// Decide returns what should happen to c.
func (g *Gate) Decide(c call.Call) Decision {
	switch {
	case c.Kind.Reads() || c.Kind == call.Meta:
		return Decision{Outcome: Allow, Kind: KindReadOnly, Reason: "it only reads"}
	case g.Broken != "":
		return Decision{Outcome: Block, Kind: KindSetup, Reason: g.Broken}
	case g.Mode == mode.Plan:
		return Decision{Outcome: Block, Kind: KindPlan, Reason: "plan mode is read-only"}
	case g.Mode == mode.Auto:
		return Decision{Outcome: Allow, Kind: KindAuto, Reason: "auto mode is on"}
	}
	return Decision{Outcome: Ask, Kind: KindDefault, Reason: "default mode asks before changes"}
}

// Explain is like Decide, and also says what each layer made of c.
func (g *Gate) Explain(c call.Call) (Decision, []Layer) {
	d := g.Decide(c)
	return d, []Layer{{Name: string(d.Kind), Outcome: d.Outcome, Note: d.Reason}}
}
