package decisionlog

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/text"
)

const maxSummary = 6000

// messageEntry has the shape of an answer in a pi session, so that tools that add
// up a session's tokens count the reviewer's too.
type messageEntry struct {
	Type      string  `json:"type"`
	Timestamp string  `json:"timestamp"`
	Message   message `json:"message"`
}

type message struct {
	Role  string         `json:"role"`
	Model string         `json:"model"`
	Usage reviewer.Usage `json:"usage"`
}

// header starts the entries that describe a decision.
type header struct {
	Type       string `json:"type"`
	Time       string `json:"ts"`
	DecisionID string `json:"decisionId"`
}

type classifierEntry struct {
	header
	Model     string    `json:"model"`
	Reasoning reasoning `json:"reasoning"`
	*reviewer.Trace
}

type decisionEntry struct {
	header
	SessionID string    `json:"sessionId,omitempty"`
	Cwd       string    `json:"cwd"`
	Mode      mode.Mode `json:"mode"`
	Tool      string    `json:"tool"`
	Summary   string    `json:"summary"`
	gate.Decision
	ClassifierModel string    `json:"classifierModel,omitempty"`
	Reasoning       reasoning `json:"reasoning"`
}

type reasoning struct {
	Mode           string `json:"mode"`
	RequestedLevel string `json:"requestedLevel,omitempty"`
}

func (l Log) entries(now time.Time, r Record) []any {
	id := fmt.Sprintf("%08x", rand.Uint32())
	level := reasoning{Mode: "server-default"}
	if l.Reviewer.ReasoningLevel != "" {
		level = reasoning{Mode: "explicit", RequestedLevel: l.Reviewer.ReasoningLevel}
	}
	var entries []any
	if r.Review != nil {
		entries = messages(r.Review.Attempts)
		if l.Settings.ClassifierIO {
			entries = append(entries, classifierEntry{header{"classifier", stamp(now), id}, l.Reviewer.Model, level, r.Review})
		}
	}
	tool := cmp.Or(r.Call.Tool, string(r.Call.Kind))
	return append(entries, decisionEntry{
		header:          header{"decision", stamp(now), id},
		SessionID:       l.ConversationID,
		Cwd:             cmp.Or(r.Call.Dir, l.Cwd),
		Mode:            r.Mode,
		Tool:            tool,
		Summary:         tool + " " + text.Cut(cmp.Or(string(r.Call.Input), r.Call.Subject()), maxSummary),
		Decision:        r.Decision,
		ClassifierModel: l.Reviewer.Model,
		Reasoning:       level,
	})
}

func messages(attempts []reviewer.Attempt) []any {
	var entries []any
	for _, a := range attempts {
		if r := a.Response; r != nil {
			at := stamp(time.UnixMilli(r.Timestamp))
			entries = append(entries, messageEntry{"message", at, message{"assistant", r.Model, r.Usage}})
		}
	}
	return entries
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
