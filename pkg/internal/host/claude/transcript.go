package claude

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
)

// line is a line of a transcript. Tool results are never decoded.
type line struct {
	Type    string `json:"type"`
	Session string `json:"sessionId"`
	Dir     string `json:"cwd"`
	// Each of these marks a user line that the user did not write.
	Sidechain bool `json:"isSidechain"`
	Meta      bool `json:"isMeta"`
	Summary   bool `json:"isCompactSummary"`

	Message struct {
		Content host.Content[block] `json:"content"`
	} `json:"message"`
}

type block struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// Transcripts implements host.Archivist.
func (Host) Transcripts(env host.Env, root string) []string {
	projects := filepath.Join(configDir(env), "projects")
	// A folder is named for the directory that Claude Code started in, which may be
	// below the root. So may the name of a sibling, which only the transcript tells.
	name := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(root, "-") + "*"
	return host.Within(root, host.Glob(projects, name+"/*.jsonl", name+"/*/subagents/*.jsonl"), func(data []byte) string {
		return host.Peek(data, "cwd")
	})
}

// Recognizes implements host.Archivist.
func (Host) Recognizes(data []byte) bool {
	var l line
	return json.Unmarshal(data, &l) == nil && l.Session != "" && l.Type != ""
}

// NewParser implements host.Archivist.
func (Host) NewParser(env host.Env) host.Parser {
	return func(data []byte) (entries []call.Entry, err error) {
		// Results are most of a transcript's bytes. A key cannot be forged inside a string.
		if bytes.Contains(data, []byte(`"type":"tool_result"`)) && !bytes.Contains(data, []byte(`"tool_use"`)) {
			return nil, host.Whole(data)
		}
		var l line
		if err := json.Unmarshal(data, &l); l.Type != "user" && l.Type != "assistant" {
			return nil, host.Malformed(err) // other lines have other shapes
		} else if err != nil {
			return nil, err
		}
		for _, b := range l.Message.Content {
			switch {
			case l.Type == "assistant" && b.Type == "tool_use":
				c := host.ExceptPlan(translate(env, b.Name, l.Dir, b.Input), plansDir(env))
				entries = append(entries, call.Entry{Call: host.Recalled(c, host.ToolPrefix)})
			case b.Type != "text" || b.Text == "":
			case l.Type == "assistant":
				entries = append(entries, call.Entry{Answer: b.Text})
			case l.Sidechain || l.Meta || l.Summary:
			case !tagged(b.Text):
				entries = append(entries, call.Entry{Prompt: b.Text})
			case strings.HasPrefix(b.Text, "<command-message>pmode</command-message>"):
				_, args, _ := strings.Cut(b.Text, "<command-args>")
				entries = append(entries, call.Entry{Prompt: "/pmode " + strings.TrimSuffix(args, "</command-args>")})
			}
		}
		return entries, nil
	}
}

// tagged reports whether text starts as Claude Code's own insertions do: notices,
// reminders and the output of local commands.
func tagged(text string) bool {
	name, _, closed := strings.Cut(strings.TrimSpace(text), ">")
	return closed && strings.HasPrefix(name, "<") && strings.Contains(name, "-") && !strings.Contains(name, " ")
}
