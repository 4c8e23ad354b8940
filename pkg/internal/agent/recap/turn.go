package recap

import (
	"slices"
	"time"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/history"
	"github.com/pmode/pmode/pkg/internal/store/journal"
	"github.com/pmode/pmode/pkg/internal/text"
)

// Turn is all that happened from one prompt to the next.
type Turn struct {
	ID           string    `json:"id"`
	Start        time.Time `json:"start"`
	Host         string    `json:"host"`
	Conversation string    `json:"conversation"`
	Prompt       string    `json:"prompt"`

	Calls []Call `json:"calls"`
	Files []File `json:"files"`
	// Others holds the files that are listed apart.
	Others []File `json:"otherFiles"`
	// Git says that a branch, HEAD, a stash or what is staged has changed.
	Git     bool     `json:"git,omitzero"`
	LeftOut []string `json:"leftOut,omitzero"`

	FollowUps int       `json:"followUps,omitzero"`
	End       time.Time `json:"end,omitzero"`
	// Reason says why the run ended, if its host said that it did.
	Reason string `json:"endReason,omitzero"`
	// CutShort is "undo" or "redo" if one was begun and not finished.
	CutShort string `json:"cutShort,omitzero"`
}

// Call is one tool call.
type Call struct {
	ID      string       `json:"id"`
	Time    time.Time    `json:"time"`
	Tool    string       `json:"tool"`
	Subject string       `json:"subject"`
	Shell   bool         `json:"shell,omitzero"`
	Outcome gate.Outcome `json:"outcome"`
	Kind    gate.Kind    `json:"kind,omitzero"`
	Reason  string       `json:"reason,omitzero"`
	// Approval is the id for `pmode approve`, while the call is still waiting for that.
	Approval string `json:"approval,omitzero"`
	Files    []File `json:"files,omitzero"`
}

// NewTurn describes a selection. Waiting holds the ids of the approvals that are still wanted.
func NewTurn(s history.Selection, waiting []string) Turn {
	steps := s.Selected()
	t := Turn{
		ID: s.Name.ID(), Start: s.Name.Time(), Host: s.Host, Conversation: s.Conversation, Prompt: s.Prompt,
		Calls: []Call{}, Files: Files(steps.Own()), Others: Files(steps.Apart()),
		Git: len(s.Refs) > 0, LeftOut: s.Omitted(), FollowUps: s.FollowUps,
	}
	byCall := map[string]journal.Steps{}
	for _, step := range steps.Where(func(s *journal.Step) bool { return s.From.Call != "" }) {
		byCall[step.From.Call] = append(byCall[step.From.Call], step)
	}
	for i, c := range s.Calls {
		if !slices.Contains(waiting, c.Approval) {
			c.Approval = ""
		}
		if s.Call < 0 || s.Call == i {
			t.Calls = append(t.Calls, Call{
				s.CallID(i), time.Unix(c.At, 0), c.Tool, c.Subject, c.Shell, c.Outcome, c.Kind, c.Reason, c.Approval, nil,
			})
			if own := byCall[c.Key]; own != nil {
				t.Calls[len(t.Calls)-1].Files = Files(own)
			}
		}
	}
	if s.End != nil {
		t.End, t.Reason = time.Unix(s.End.At, 0), s.End.Reason
	}
	if n := len(s.Reverts); n > 0 && s.Reverts[n-1].Unfinished {
		t.CutShort = verb(s.Reverts[n-1].IsRedo())
	}
	return t
}

// Title describes the turn in a menu.
func (t Turn) Title() string { return when(t.Start) + "  " + clip(text.Line(t.Prompt), 60) }

// Title describes the call in a menu.
func (c Call) Title() string { return text.Line(c.Tool) + "  " + clip(text.Line(c.Subject), 60) }
