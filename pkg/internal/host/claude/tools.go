package claude

import (
	"encoding/json"
	"path/filepath"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
)

const exitPlanMode = "ExitPlanMode"

// tool says what a tool does. Skill, SendMessage, the worktree and cron tools and
// the like stay unknown: each can act without another call that the hook would see.
func tool(name string) host.Tool {
	switch name {
	case "Bash", "Monitor":
		return host.Tool{Kind: call.Shell, Command: "command"}
	case "Read":
		return host.Tool{Kind: call.Read, Path: "file_path"}
	case "Write":
		return host.Tool{Kind: call.Write, Path: "file_path"}
	case "Edit", "MultiEdit":
		return host.Tool{Kind: call.Edit, Path: "file_path"}
	case "NotebookEdit":
		return host.Tool{Kind: call.Edit, Path: "notebook_path"}
	case "LS":
		return host.Tool{Kind: call.List, Path: "path"}
	case "Glob":
		return host.Tool{Kind: call.Find, Path: "path", Query: "pattern"}
	case "Grep":
		return host.Tool{Kind: call.Grep, Path: "path", Query: "pattern", Filter: "glob"}
	case "WebFetch":
		return host.Tool{Kind: call.Fetch, Query: "url"}
	case "WebSearch":
		return host.Tool{Kind: call.Fetch, Query: "query"}
	case "Agent", "Task", "AskUserQuestion", "BashOutput", "EnterPlanMode", exitPlanMode, "KillShell",
		"ListAgents", "ReportFindings", "TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop",
		"TaskUpdate", "TodoWrite", "ToolSearch":
		return host.Tool{Kind: call.Meta}
	}
	return host.Tool{}
}

func translate(env host.Env, name, dir string, input json.RawMessage) call.Call {
	c := tool(name).Call(env, name, dir, input)
	switch name {
	case "PowerShell":
		c.Kind, c.Problem = call.Unparsable, "pmode does not read PowerShell"
	case "Agent", "Task":
		var agent struct {
			Isolation string `json:"isolation"`
		}
		if json.Unmarshal(input, &agent) != nil || agent.Isolation != "" {
			c.Kind = call.Unknown // it makes a worktree and a branch
		}
	}
	return c
}

func (x exchange) call() call.Call {
	c := translate(x.Env, x.Tool, x.Dir, x.ToolInput)
	if x.PermissionMode == "plan" {
		return exceptPlans(x.Env, c)
	}
	return c
}

// exceptPlans lets Claude Code's own plan mode save its plan.
func exceptPlans(env host.Env, c call.Call) call.Call {
	if c.Kind.Writes() && host.IsPlanFile(filepath.Join(configDir(env), "plans"), c.Paths[0]) {
		c.Kind, c.Paths = call.Meta, nil
	}
	return c
}

// server is the MCP server that a call goes to, and where it was configured.
type server struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

// served reports whether the call goes to this pmode's MCP server, and not to
// another of the same name.
func (x exchange) served() bool {
	if x.Server.Name != host.ServerName {
		return false
	}
	var s host.Server
	switch x.Server.Source {
	case "user":
		host.ReadSettings(stateFile(x.Env)).Get(&s, "mcpServers", host.ServerName)
	case "local":
		host.ReadSettings(stateFile(x.Env)).Get(&s, "projects", x.project(), "mcpServers", host.ServerName)
	case "project":
		host.ReadSettings(filepath.Join(x.project(), ".mcp.json")).Get(&s, "mcpServers", host.ServerName)
	case "dynamic":
		// The user named it on the command line, unless a subagent's file did.
		return x.Subagent == ""
	}
	return x.Serves(s)
}
