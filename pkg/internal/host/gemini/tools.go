package gemini

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
)

const shellTool = "run_shell_command"

// tool says what a tool does. read_many_files stays unknown, since its globs may lead anywhere.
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
	case "grep_search", "search_file_content":
		return host.Tool{Kind: call.Grep, Path: "dir_path", Query: "pattern", Filter: "include_pattern"}
	case "web_fetch":
		return host.Tool{Kind: call.Fetch, Query: "prompt"}
	case "google_web_search":
		return host.Tool{Kind: call.Fetch, Query: "query"}
	case "write_todos":
		return host.Tool{Kind: call.Meta, Todos: "todos"}
	case "activate_skill", "ask_user", "complete_task", "enter_plan_mode", "exit_plan_mode", "invoke_agent",
		"list_background_processes", "read_background_output", "update_topic", "get_internal_docs",
		"tracker_add_dependency", "tracker_create_task", "tracker_get_task", "tracker_list_tasks", "tracker_update_task",
		"tracker_visualize":
		return host.Tool{Kind: call.Meta}
	}
	return host.MCPResource(name)
}

func (x exchange) call() call.Call {
	c := tool(x.Tool).Call(x.Env, x.Tool, x.Dir, x.ToolInput)
	if c.Kind == call.Edit && searched(c, x.ToolInput) {
		c.Kind, c.Problem = call.Unparsable, "no such file exists, and Gemini CLI would edit any whose path ends that way"
	}
	if c.Kind == call.Shell && c.Dir != x.Dir && len(spellings(c.Dir)) > 1 {
		c.Kind, c.Problem = call.Unparsable, "its directory can be read in two ways"
	}
	if len(c.Paths) > 0 {
		c.Paths = append(spellings(c.Paths[0]), c.Paths[1:]...)
	}
	// A project can move the plans into itself, where they are files like any other.
	plans := filepath.Clean(x.Getenv("GEMINI_PLANS_DIR"))
	if strings.HasPrefix(plans, filepath.Join(configDir(x.Env), "tmp")+string(filepath.Separator)) {
		return host.ExceptPlan(c, plans)
	}
	return c
}

// spellings returns path, and each that Gemini CLI may make of it: it drops NUL bytes
// and a leading @, and decodes a path as if it were a URL, at times more than once.
func spellings(path string) []string {
	paths := []string{strings.ReplaceAll(path, "\x00", "")}
	if rest, ok := strings.CutPrefix(paths[0], "@"); ok {
		paths = append(paths, strings.TrimLeft(rest, `/\`))
	}
	for _, path := range paths {
		for range 3 {
			decoded, err := url.PathUnescape(strings.TrimPrefix(strings.TrimPrefix(path, "file://localhost"), "file://"))
			if err != nil || decoded == path {
				break
			}
			paths, path = append(paths, decoded), decoded
		}
	}
	return paths
}

// searched reports whether Gemini CLI would look through the workspace for the file
// to edit, as it does when a relative path names none.
func searched(c call.Call, input json.RawMessage) bool {
	var edit struct {
		Old string `json:"old_string"` // empty to create the file
	}
	if filepath.IsAbs(c.Paths[0]) || json.Unmarshal(input, &edit) == nil && edit.Old == "" {
		return false
	}
	_, err := os.Stat(filepath.Join(c.Dir, c.Paths[0]))
	return err != nil
}
