package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/host/wire"
)

// line is a line of a transcript, which Codex calls a rollout.
type line struct {
	Type    string `json:"type"`
	Payload struct {
		Type string `json:"type"`
		Dir  string `json:"cwd"`
		Mode string `json:"collaboration_mode_kind"`
		// Source is a string, or an object for a subagent.
		Source json.RawMessage `json:"source"`
		Item   item            `json:"item"`

		Name      string `json:"name"`
		Namespace string `json:"namespace"`
		CallID    string `json:"call_id"`
		Arguments string `json:"arguments"`
		Input     string `json:"input"`
	} `json:"payload"`
}

// item is something that has happened in a turn.
type item struct {
	Type    string              `json:"type"`
	ID      string              `json:"id"`
	Text    string              `json:"text"`
	Content content             `json:"content"`
	Command []string            `json:"command"`
	Dir     string              `json:"cwd"` // a file URL
	Changes map[string]struct{} `json:"changes"`
}

type content []struct {
	Text string `json:"text"`
}

func (c content) String() string {
	var b strings.Builder
	for _, part := range c {
		b.WriteString(part.Text)
	}
	return b.String()
}

// Transcripts implements host.Archivist.
func (Host) Transcripts(env host.Env, root string) []string {
	files := host.Glob(configDir(env), "sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")
	return host.Within(root, files, func(data []byte) string {
		var l line
		_ = json.Unmarshal(data, &l) // then it names no directory
		return l.Payload.Dir
	})
}

// Recognizes implements host.Archivist.
func (Host) Recognizes(data []byte) bool {
	return slices.Contains([]string{"session_meta", "response_item", "event_msg", "turn_context"}, host.Peek(data, "type"))
}

// NewParser implements host.Archivist.
func (Host) NewParser(env host.Env) host.Parser {
	return (&parser{env: env, requested: map[string]bool{}}).parse
}

// parser takes each call from the model's request, which is there even if the call was
// refused. The calls of a code-mode script have none, and come from their items.
type parser struct {
	env       host.Env
	dir       string
	subagent  bool
	requested map[string]bool // in this turn, by id
}

func (p *parser) parse(data []byte) ([]call.Entry, error) {
	if containsAny(data[:min(len(data), 200)], `_call_output"`, `"type":"reasoning"`, `"type":"message"`, `"type":"token_count"`) {
		return nil, host.Whole(data)
	}
	var l line
	if err := host.Malformed(json.Unmarshal(data, &l)); err != nil {
		return nil, err
	}
	switch l.Type + " " + l.Payload.Type {
	case "session_meta ":
		p.dir, p.subagent = l.Payload.Dir, strings.Contains(string(l.Payload.Source), `"subagent"`)
	case "turn_context ":
		p.dir = cmp.Or(l.Payload.Dir, p.dir)
	case "event_msg task_started":
		clear(p.requested)
	case "event_msg item_completed":
		return p.completed(l.Payload.Item), nil
	case "response_item function_call", "response_item custom_tool_call":
		p.requested[l.Payload.CallID] = true
		return p.request(l.Payload.Namespace, l.Payload.Name, cmp.Or(l.Payload.Arguments, l.Payload.Input)), nil
	}
	return nil, nil
}

func (p *parser) request(namespace, name, input string) []call.Entry {
	switch name {
	case "exec", "wait", "write_stdin": // these reach no hook
		return nil
	case "exec_command":
		return one(p.shell(host.Tool{Kind: call.Shell, Command: "cmd", Dir: "workdir"}, input))
	case "shell_command":
		return one(p.shell(host.Tool{Kind: call.Shell, Command: "command", Dir: "workdir"}, input))
	case patchTool:
		return one(translate(p.env, name, p.dir, wire.CommandInput(input)))
	}
	if strings.HasPrefix(namespace, "mcp__") {
		name = strings.TrimSuffix(namespace, "__") + "__" + name
	}
	if !json.Valid([]byte(input)) {
		input = "{}"
	}
	return one(translate(p.env, name, p.dir, json.RawMessage(input)))
}

// shell returns a request to run a command as the hook sees it.
func (p *parser) shell(t host.Tool, arguments string) call.Call {
	c := t.Call(p.env, shellTool, p.dir, json.RawMessage(arguments))
	return translate(p.env, shellTool, c.Dir, wire.CommandInput(c.Command))
}

func (p *parser) completed(it item) []call.Entry {
	switch {
	case it.Type == "UserMessage" && !p.subagent:
		return []call.Entry{{Prompt: it.Content.String()}}
	case it.Type == "AgentMessage":
		return []call.Entry{{Answer: it.Content.String()}}
	case p.requested[it.ID]:
	case it.Type == "CommandExecution" && len(it.Command) > 0:
		dir := p.dir
		if u, err := url.Parse(it.Dir); err == nil && filepath.IsAbs(u.Path) {
			dir = u.Path
		}
		return one(translate(p.env, shellTool, dir, wire.CommandInput(it.Command[len(it.Command)-1])))
	case it.Type == "FileChange":
		return one(call.Call{Tool: patchTool, Kind: call.Edit, Dir: p.dir, Paths: slices.Sorted(maps.Keys(it.Changes))})
	}
	return nil
}

func one(c call.Call) []call.Entry { return []call.Entry{{Call: host.Recalled(c, host.ToolPrefix)}} }
