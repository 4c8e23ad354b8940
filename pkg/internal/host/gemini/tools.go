package gemini

import (
	"path/filepath"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
)

const shellTool = "run_shell_command"

func tool(name string) host.Tool {
	switch name {
	case shellTool:
		return host.Tool{Kind: call.Shell, Command: "command", Dir: "dir_path"}
	case "read_file":
		return host.Tool{Kind: call.Read, Path: "file_path"}
	case "write_file":
		return host.Tool{Kind: call.Write, Path: "file_path"}
	case "replace":
		return host.Tool{Kind: call.Edit, Path: "file_path"}
	case "list_directory":
		return host.Tool{Kind: call.List, Path: "dir_path"}
	case "glob":
		return host.Tool{Kind: call.Find, Path: "dir_path", Query: "pattern"}
	case "grep_search":
		return host.Tool{Kind: call.Grep, Path: "dir_path", Query: "pattern"}
	case "web_fetch":
		return host.Tool{Kind: call.Fetch, Query: "prompt"}
	case "google_web_search":
		return host.Tool{Kind: call.Fetch, Query: "query"}
	case "activate_skill", "ask_user", "complete_task", "enter_plan_mode", "exit_plan_mode", "invoke_agent",
		"list_background_processes", "read_background_output", "update_topic", "write_todos":
		return host.Tool{Kind: call.Meta}
	}
	return host.Tool{}
}

func (x exchange) call() call.Call {
	c := tool(x.Tool).Call(x.Env, x.Tool, x.Dir, x.ToolInput)
	// A project can move the plans into itself, where they are files like any other.
	plans := filepath.Clean(x.Getenv("GEMINI_PLANS_DIR"))
	own := strings.HasPrefix(plans, filepath.Join(configDir(x.Env), "tmp")+string(filepath.Separator))
	if own && c.Kind.Writes() && host.IsPlanFile(plans, c.Paths[0]) {
		c.Kind, c.Paths = call.Meta, nil
	}
	return c
}
