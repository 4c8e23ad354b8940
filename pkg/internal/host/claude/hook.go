// Package claude connects pmode to Claude Code. docs/hosts/claude-code.md is its
// manual.
package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/host/wire"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/turn/plan"
)

// Host is Claude Code.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return "claude" }

// Refuse implements host.Host.
func (Host) Refuse(payload []byte, message string) any { return wire.Refuse(payload, message) }

type payload struct {
	wire.Input
	PermissionMode string          `json:"permission_mode"`
	ToolResponse   json.RawMessage `json:"tool_response"`
	Delta          string          `json:"delta"`
	Server         server          `json:"mcp_server"`
	Tasks          []task          `json:"background_tasks"`
	// Workspace comes only with the status line's input, which names no event.
	Workspace *struct {
		Project string `json:"project_dir"`
	} `json:"workspace"`
}

type task struct {
	Status string `json:"status"`
}

// exchange is one run of the hook.
type exchange struct {
	host.Exchange
	payload
}

// Answer implements host.Host.
func (Host) Answer(raw host.Exchange) (any, error) {
	x := exchange{Exchange: raw}
	if err := x.Decode(&x.payload); err != nil {
		return nil, err
	}
	var out wire.Output
	switch x.Event {
	case "":
		return x.statusLine()
	case "SessionStart":
		out = x.Inform(x.Handle(x.event(x.StartType(), "")))
	case "UserPromptSubmit":
		e := x.event(agent.Prompt, x.Prompt)
		if e.Origin = x.Origin(); fromHost(x.Prompt) {
			e.Origin = agent.FromHost
		}
		out = x.Prompted(x.Handle(e))
	case wire.PreToolUse:
		out = x.gate()
	case "PostToolUse":
		if x.Tool == exitPlanMode {
			out = x.Inform(x.Handle(x.event(agent.Accept, planIn(x.ToolResponse))))
		}
	case "MessageDisplay":
		if x.Subagent == "" && plan.DoneMarks(x.Delta) != nil {
			x.Handle(x.event(agent.Text, x.Delta))
		}
	case "Stop":
		e := x.event(agent.Stop, x.LastText)
		e.Waiting = slices.Contains(x.Tasks, task{"running"})
		out = wire.Stopped(x.Handle(e))
	}
	return out.Reply(), nil
}

func (x exchange) event(t agent.Type, text string) agent.Event {
	e := x.NewEvent(t)
	e.Dir, e.Text, e.Planning = x.project(), text, x.PermissionMode == "plan"
	return e
}

// project returns where Claude Code was started. The payload's directory follows cd.
func (x exchange) project() string { return cmp.Or(x.Getenv("CLAUDE_PROJECT_DIR"), x.Dir) }

func (x exchange) gate() wire.Output {
	e := x.event(agent.Call, "")
	e.Call = x.call()
	e.History = host.History(x.Transcript, Host{}.NewParser(x.Env))
	if tool, ok := strings.CutPrefix(x.Tool, host.ToolPrefix); ok && x.served() {
		host.Serve(&e, tool, x.ToolUseID, x.ToolInput)
	}

	// In its own default mode Claude Code asks about commands, edits, fetches and MCP tools,
	// and its prompt can also remember the answer. With nobody there, it refuses instead.
	hostAsks := x.PermissionMode == "default" && (e.Call.Kind != call.Unknown || strings.HasPrefix(x.Tool, "mcp__"))
	if x.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" {
		e.NoAsk = hostAsks
	} else {
		e.Asker = agent.HostPrompt
	}

	r := x.Handle(e)
	out := x.Inform(r)
	switch {
	case r.Outcome == gate.Ask && r.Kind == gate.KindDefault && hostAsks:
		return out
	case r.Outcome == gate.Ask:
		return out.Permit("ask", r.Message)
	case r.Outcome != gate.Allow:
		return out.Permit("deny", r.Message)
	case e.Served == nil && (r.Deferred || e.Call.Kind.Reads() || e.Call.Kind == call.Meta):
		// An allow would lift Claude Code's prompt for reads outside the project.
		if x.Tool == exitPlanMode {
			x.Handle(x.event(agent.Propose, planIn(x.ToolInput)))
		}
		return out
	}
	return out.Permit("allow", "[pmode] "+r.Reason)
}

func (x exchange) statusLine() (any, error) {
	if x.Workspace == nil {
		return nil, wire.ErrNoEvent
	}
	e := x.NewEvent(agent.Refresh)
	e.Dir, e.Mute = cmp.Or(x.Workspace.Project, x.Dir), true
	if view := x.Handle(e).View; view != nil {
		return host.Line("pmode: " + view.Status), nil
	}
	return host.Line("pmode: failing, see `pmode doctor`"), nil
}

// fromHost reports whether Claude Code wrote a prompt itself. No field says so.
func fromHost(prompt string) bool {
	return strings.HasPrefix(strings.TrimSpace(prompt), "<task-notification>")
}

func planIn(object json.RawMessage) string {
	var v struct {
		Plan string `json:"plan"`
	}
	_ = json.Unmarshal(object, &v) // then there is no plan
	return v.Plan
}
