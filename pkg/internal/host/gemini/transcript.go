package gemini

import (
	"encoding/json"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/turn/followup"
)

// record is a message in a transcript. It is written again each time that it grows.
type record struct {
	ID      string          `json:"id"`
	Type    string          `json:"type"`
	Content json.RawMessage `json:"content"` // the model's is a string, the user's a list
	Calls   []struct {
		ID   string          `json:"id"`
		Name string          `json:"name"`
		Args json.RawMessage `json:"args"`
	} `json:"toolCalls"`
}

func (r record) answer() (text string) {
	_ = json.Unmarshal(r.Content, &text) // then it said nothing
	return strings.TrimSpace(text)
}

// lastAnswer returns the model's last message, or "" if the transcript does not tell.
func lastAnswer(transcript string) (text string) {
	for line := range host.Tail(transcript, `"type":"gemini"`) {
		var r record
		if json.Unmarshal(line, &r) == nil && r.Type == "gemini" {
			text = r.answer()
		}
	}
	return text
}

func newParser(env host.Env, dir string) host.Parser {
	seen := map[string]bool{}
	first := func(id string) bool {
		defer func() { seen[id] = true }()
		return !seen[id]
	}
	return func(line []byte) (entries []call.Entry, err error) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, err
		}
		if r.Type == "user" && first(r.ID) {
			return prompts(r.Content), nil
		}
		if text := r.answer(); r.Type == "gemini" && text != "" && first(r.ID) {
			entries = append(entries, call.Entry{Answer: text})
		}
		for _, c := range r.Calls {
			if first(c.ID) {
				entries = append(entries, call.Entry{Call: new(tool(c.Name).Call(env, c.Name, dir, c.Args))})
			}
		}
		return entries, nil
	}
}

// prompts returns the parts of a user message that the user wrote.
func prompts(content json.RawMessage) (entries []call.Entry) {
	var parts []struct {
		Text string `json:"text"`
	}
	_ = json.Unmarshal(content, &parts) // then it has none
	for _, part := range parts {
		text := withoutContext(part.Text)
		if text != "" && !strings.HasPrefix(text, "<session_context>") && !strings.HasPrefix(text, followup.Message) {
			entries = append(entries, call.Entry{Prompt: text})
		}
	}
	return entries
}
