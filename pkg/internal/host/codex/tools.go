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

func tool(name string) host.Tool {
	switch name {
	case shellTool:
		return host.Tool{Kind: call.Shell, Command: "command"}
	case patchTool:
		return host.Tool{Kind: call.Edit, Patch: "command"}
	case "view_image":
		return host.Tool{Kind: call.Read, Path: "path"}
	}
	// Code mode puts its namespace before a name, with no separator.
	switch strings.TrimPrefix(name, "collaboration") {
	case "spawn_agent", "wait_agent", "close_agent", "list_agents", "update_plan", "request_user_input":
		return host.Tool{Kind: call.Meta}
	}
	return host.Tool{}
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
