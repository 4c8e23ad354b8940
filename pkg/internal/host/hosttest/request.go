//go:build hosts

package hosttest

import (
	"slices"
	"strings"
)

// A Request is what a host sent to the model for one reply, whatever its wire format.
type Request struct {
	Messages []Message // the whole conversation so far
	Tools    []string  // the names of the tools on offer
	Subagent bool      // a subagent sent it

	side bool // it is no turn of the conversation, though it offers tools
}

// A Message is one piece of text in a conversation.
type Message struct {
	Role string // system, developer, user, assistant, or tool for a call's result
	Text string
}

// Told reports whether text occurs in a message that the model did not write itself.
func (r Request) Told(text string) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool {
		return m.Role != "assistant" && strings.Contains(m.Text, text)
	})
}

// Texts returns the messages that have a role, in order.
func (r Request) Texts(role string) []string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// Offers reports whether the model may call a tool.
func (r Request) Offers(tool string) bool { return slices.Contains(r.Tools, tool) }

func (r *Request) add(role string, content any) {
	r.Messages = append(r.Messages, Message{role, textOf(content)})
}

// textOf flattens content, which all four formats give as a string or as blocks that
// have a "text" field.
func textOf(content any) string {
	switch c := content.(type) {
	case string:
		return c
	case Object:
		return textOf(c["text"])
	case []any:
		texts := make([]string, len(c))
		for i, block := range c {
			texts[i] = textOf(block)
		}
		return strings.Join(texts, "\n")
	}
	return ""
}
