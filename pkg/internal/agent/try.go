package agent

import (
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

// considerTry finds out, once in a conversation, whether to offer `pmode try`. That means
// building a sandbox, so it waits for a prompt, and a call that passes never pays for it.
func (v visit) considerTry(st *session.State) {
	switch c := st.Conversation; v.event.(type) {
	case Start:
		c.Try = nil // the host may have been given other settings
	case Prompt:
		if c.Try == nil && st.Mode() != mode.Auto {
			v.probeTry(st)
		}
	}
}

func (v visit) probeTry(st *session.State) {
	st.Conversation.Try = new("")
	if v.TryCommand != nil && (v.from.Sandboxed == nil || !v.from.Sandboxed()) {
		st.Conversation.Try = new(v.TryCommand(st.Root))
	}
}

// reconsiderTry does the same for a command that plan mode blocks. Some hosts tell only
// by then whether their own sandbox is on.
func (j *judgement) reconsiderTry(st *session.State, d gate.Decision) {
	if c := st.Conversation; c != nil && j.blockedByPlan(d) && tryCommand(st) == "" {
		j.probeTry(st)
	}
}

func (j *judgement) blockedByPlan(d gate.Decision) bool {
	return d.Outcome == gate.Block && d.Kind == gate.KindPlan && j.call.Kind == call.Shell
}

func tryCommand(st *session.State) string {
	if c := st.Conversation; c != nil && c.Try != nil {
		return *c.Try
	}
	return ""
}

// tryBriefing is the briefing's offer, with a space in front, or "".
func tryBriefing(st *session.State) string {
	command := tryCommand(st)
	if command == "" || st.Mode() == mode.Auto {
		return ""
	}
	return " To run tests, builds, linters or inline code for their output alone, use `" + command + " -c 'COMMAND'` " +
		"from the project: it needs no approval, because all that it writes is discarded. It has no network."
}

// tryAdvice is a block's offer, with a space in front, or "".
func (j *judgement) tryAdvice(st *session.State, d gate.Decision) string {
	command := tryCommand(st)
	if command == "" || !j.blockedByPlan(d) {
		return ""
	}
	return " If you want only its output, run it from the project as `" + command + " -c 'COMMAND'`, " +
		"which plan mode allows: its writes are discarded, and it has no network."
}
