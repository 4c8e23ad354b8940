package agent

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/text"
)

// The answers to a Dialog.
const (
	choiceAllow  = "allow"
	choiceAlways = "always"
	choiceAuto   = "auto"
	// ChoiceBlock is also the answer to give when the user gives none.
	ChoiceBlock = "block"
)

// resolve settles an ask by the user's answer or an earlier approval, or else
// prepares the question.
func (j *judgement) resolve(st *session.State, r *Reply) {
	now, e := time.Now(), j.call
	switch {
	case e.Answer != nil:
		answer(st, e.Answer.Choice, r)
	case j.from.hostAsks() && r.Kind == gate.KindDefault:
		r.Outcome, r.Reason, r.Deferred = gate.Allow, "default mode's prompt is left to pmode's caller", true
	case st.Spend(now, e.Call):
		r.Outcome, r.Reason = gate.Allow, "the user approved it with `pmode approve`"
	case j.from.can(Dialog):
		r.Message = fmt.Sprintf("%s: %s\n\n%s", text.Line(e.Tool), shown(e.Subject()), r.Reason)
		r.Choices = askChoices(st, r.Decision)
	case j.from.can(Ask):
		r.Message = signature + r.Reason + ruleHint(r.Suggested)
	default:
		r.Outcome = gate.Block
		r.Message = blockMessage(r.Decision, approvalAdvice(st, r.Decision, st.Request(now, e.Call, r.Suggested)))
		if st.Conversation != nil {
			st.Conversation.Turn.Awaiting = true
		}
	}
}

// shown warns of a cut, since the user is about to approve the part left out too.
func shown(subject string) string {
	if cut := text.Cut(subject, 2000); cut != subject {
		return fmt.Sprintf("%s\n(too long to show whole: %d bytes)", cut, len(subject))
	}
	return subject
}

func askChoices(st *session.State, d gate.Decision) []Choice {
	choices := []Choice{{choiceAllow, "Allow"}}
	if len(d.Suggested) > 0 {
		choices = append(choices, Choice{choiceAlways, "Always allow " + text.Line(strings.Join(d.Suggested, " and "))})
	}
	if d.Kind == gate.KindDefault && st.Conversation != nil {
		choices = append(choices, Choice{choiceAuto, "Allow all (switch to auto mode)"})
	}
	return append(choices, Choice{ChoiceBlock, "Block"})
}

func answer(st *session.State, choice string, r *Reply) {
	offered := slices.ContainsFunc(askChoices(st, r.Decision), func(c Choice) bool { return c.Value == choice })
	if !offered || choice == ChoiceBlock {
		r.Outcome, r.Reason = gate.Block, "the user did not approve it ("+r.Reason+")"
		r.Message = blockMessage(r.Decision, "")
		if st.Conversation != nil {
			r.Message += "Do not try it another way: ask the user what they want instead."
			st.Conversation.Turn.Awaiting = true
		}
		return
	}
	r.Outcome, r.Reason = gate.Allow, "the user approved it"
	if choice == choiceAuto {
		st.SetMode(mode.Auto)
	}
}

func ruleHint(rules []string) string {
	if len(rules) == 0 {
		return ""
	}
	return "\nTo stop being asked: pmode rules add allow " + shell.Join(rules)
}

// Approve returns the action that lets a blocked call pass once. With no id there
// must be only one to choose from. If always is not nil, the call needs rules
// that would allow it for good, and they are stored there.
func Approve(id string, always *[]string) Action {
	return func(st *session.State, r *Reply) error {
		now := time.Now()
		a, err := pickApproval(st.Pending(now), id)
		if err != nil {
			return err
		}
		if always != nil {
			if *always = a.Rules; len(a.Rules) == 0 {
				return errors.New("no narrow rule would end the prompts for this call: approve it once, or write your own with `pmode rules add`")
			}
		}
		a.Grant(now)
		r.say("Approved once, for the next %v minutes: %s", session.ApprovalLife.Minutes(), text.Line(a.Summary))
		r.Send = signature + "The user approved this call. Repeat it exactly: " + text.Line(a.Summary)
		return newTurn(st, r)
	}
}

func pickApproval(pending []*session.Approval, id string) (*session.Approval, error) {
	var list strings.Builder
	for _, a := range pending {
		if strings.EqualFold(a.ID, id) || id == "" && len(pending) == 1 {
			return a, nil
		}
		fmt.Fprintf(&list, "\n  %s  %s", a.ID, text.Line(a.Summary))
	}
	switch {
	case len(pending) == 0:
		return nil, errors.New("no blocked call is waiting for approval here: run this in the agent's project, after it has tried the call")
	case id == "":
		return nil, errors.New("several calls are waiting: name one, as in `pmode approve ID`" + list.String())
	}
	return nil, fmt.Errorf("no waiting call has the id %q; these are waiting:%s", id, list.String())
}
