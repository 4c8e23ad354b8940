package codex

import (
	"encoding/json"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
)

const (
	shellTool = "Bash"
	patchTool = "apply_patch"
)

// tool says what a tool does. Those that install plugins, change settings or permissions,
// make images or keep notes stay unknown.
func tool(name string) host.Tool {
	switch name {
	case shellTool:
		return host.Tool{Kind: call.Shell, Command: "command"}
	case patchTool:
		return host.Tool{Kind: call.Edit, Patch: "command"}
	case "view_image":
		return host.Tool{Kind: call.Read, Path: "path"}
	// A tool's namespace stands before its name, with no separator.
	case "webrun":
		return host.Tool{Kind: call.Fetch}
	case "update_plan":
		return host.Tool{Kind: call.Meta, Todos: "plan"}
	case "create_goal", "get_goal", "update_goal", "get_context_remaining", "new_context",
		"request_user_input", "request_user_input_async", "send_message_to_user_async",
		"clocksleep", "clockcurr_time", "environment_info", "wait_for_environment",
		"tool_search", "list_agent_models", "list_available_plugins_to_install", "skillslist", "skillsread",
		"memorieslist", "memoriesread", "memoriessearch":
		return host.Tool{Kind: call.Meta}
	}
	// Each call that a subagent makes comes by on its own.
	switch strings.TrimPrefix(strings.TrimPrefix(name, "collaboration"), "multi_agent_v1") {
	case "spawn_agent", "resume_agent", "wait_agent", "list_agents", "interrupt_agent", "stop_agent", "close_agent",
		"send_input", "send_message", "followup_task":
		return host.Tool{Kind: call.Meta}
	}
	return host.MCPResource(name)
}

func translate(env host.Env, name, dir string, input json.RawMessage) call.Call {
	c := tool(name).Call(env, name, dir, input)
	if paths := host.PatchPaths(patchIn(c.Command)); paths != nil {
		c.Kind, c.Command, c.Paths = call.Edit, "", paths
	}
	return c
}

// patchIn returns the patch of a command that is exactly apply_patch with a quoted
// here-document, and so can do nothing else in any shell.
func patchIn(command string) string {
	first, body, _ := strings.Cut(strings.TrimRight(command, "\n"), "\n")
	end, opened := strings.CutPrefix(first, patchTool+" <<'")
	end, closed := strings.CutSuffix(end, "'")
	if !opened || !closed || end == "" || strings.Trim(end, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != "" {
		return ""
	}
	patch, after, ended := strings.Cut("\n"+body+"\n", "\n"+end+"\n")
	if !ended || after != "" {
		return ""
	}
	return patch
}
