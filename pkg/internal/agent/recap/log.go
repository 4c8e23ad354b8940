package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/history"
	"github.com/pmode/pmode/pkg/internal/store/journal"
	"github.com/pmode/pmode/pkg/internal/text"
)

// Log is some turns, newest first.
type Log struct {
	Turns []Turn `json:"turns"`
	// More says that there are older ones.
	More bool `json:"more,omitzero"`
	// Detailed says that the user asked for one turn or call.
	Detailed bool `json:"-"`
}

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
		Calls: []Call{}, Files: Files(steps.Own()), Others: Files(steps.Where(func(s *journal.Step) bool { return s.From.Apart != "" })),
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

// Log prints the turns.
func (p Printer) Log(l Log) {
	if len(l.Turns) == 0 {
		p.line("No agent has worked in this project yet, or its turns are older than history.maxDays.")
	}
	for i, t := range l.Turns {
		if i > 0 {
			p.line("")
		}
		p.heading(t.ID, t.Start, t.Host, t.Prompt)
		if p.summary(t, l.Detailed); l.Detailed {
			p.details(t)
		}
	}
	if l.More {
		p.line("\n%s", p.paint(Quiet, "Older turns are not shown: `pmode log -n 0` shows all."))
	}
}

func (p Printer) summary(t Turn, detailed bool) {
	if len(t.Files) > 0 {
		p.named(Gain, "changed", undone(t.Files), t.Files)
	}
	if shared := where(t.Others, func(f File) bool { return f.Apart == journal.Shared }); len(shared) > 0 {
		p.named(Warning, "shared", " changed while another conversation ran too", shared)
	}
	if t.Git {
		p.fact(Gain, "git", "refs or the index changed: `pmode undo -n %s` shows the way back", t.ID)
	}
	ran := where(t.Calls, func(c Call) bool { return c.Shell && c.Outcome != gate.Block })
	if len(ran) > 0 && !detailed {
		count := text.Count(len(ran), "command") + ": "
		p.fact(Quiet, "ran", "%s%s", count, commands(ran, p.room(count)))
	}
	p.stopped(t, detailed)
	for _, note := range t.LeftOut {
		p.fact(Warning, "left out", "%s", text.Line(note))
	}
	if t.CutShort != "" {
		p.fact(Loss, "partial", "its %s was cut short: `pmode %[1]s` finishes it", t.CutShort)
	}
	switch {
	case t.Reason == "":
		p.fact(Warning, "no end", "it is still running, or was interrupted")
	case t.FollowUps > 0:
		p.fact(Quiet, "ended", "%s, after %s: %s", t.End.Format("15:04"), text.Count(t.FollowUps, "follow-up"), text.Line(t.Reason))
	default:
		p.fact(Quiet, "ended", "%s: %s", t.End.Format("15:04"), text.Line(t.Reason))
	}
}

// named prints a fact that counts files, and names as many as fit.
func (p Printer) named(tone Tone, label, remark string, files []File) {
	count, most := text.Count(len(files), "file")+remark+": ", 3
	for most > 1 && p.room(count+Names(files, most)) < 0 {
		most--
	}
	p.fact(tone, label, "%s%s", count, Names(files, most))
}

// commands names the last few commands, which say most about where a run got to.
func commands(calls []Call, columns int) string {
	const more = "… "
	list := clip(text.Line(calls[len(calls)-1].Subject), columns-ansi.StringWidth(more))
	for _, c := range slices.Backward(calls[:len(calls)-1]) {
		longer := text.Line(c.Subject) + " · " + list
		if ansi.StringWidth(more+longer) > columns {
			return more + list
		}
		list = longer
	}
	return list
}

// stopped prints the calls that wait for approval and, unless all calls follow, those that were blocked.
func (p Printer) stopped(t Turn, detailed bool) {
	var waiting, blocked []Call
	for _, c := range t.Calls {
		repeat := func(other Call) bool { return other.Subject == c.Subject && other.Approval == c.Approval }
		if c.Approval != "" && !slices.ContainsFunc(waiting, repeat) {
			waiting = append(waiting, c)
		} else if c.Approval == "" && c.Outcome == gate.Block && !detailed && !slices.ContainsFunc(blocked, repeat) {
			blocked = append(blocked, c)
		}
	}
	p.list(len(blocked), 3, func(i int) {
		subject := clip(text.Line(blocked[i].Subject), p.room("")/2) + "  "
		p.fact(Loss, "blocked", "%s%s", subject, p.paint(Quiet, clip(text.Line(why(blocked[i])), p.room(subject))))
	})
	for _, c := range waiting {
		approve := "  → pmode approve " + text.Line(c.Approval)
		p.fact(Warning, "waiting", "%s%s", clip(text.Line(c.Subject), p.room(approve)), approve)
	}
}

// why returns a call's reason without the quoted command that it may start with.
func why(c Call) string {
	if quoted, reason, ok := strings.Cut(c.Reason, "` "); ok && strings.HasPrefix(quoted, "`") {
		return reason
	}
	return c.Reason
}

func undone(files []File) string {
	switch n := len(where(files, func(f File) bool { return f.Undone })); n {
	case 0:
		return ""
	case len(files):
		return ", undone"
	default:
		return fmt.Sprintf(", %d undone", n)
	}
}

func (p Printer) details(t Turn) {
	p.line("")
	for _, c := range t.Calls {
		subject := cmp.Or(text.Line(c.Subject), p.paint(Quiet, "(not kept)"))
		p.line("%s  %s  %s  %s", p.paint(ID, c.ID), c.Time.Format(time.TimeOnly), text.Line(c.Tool), subject)
		switch c.Outcome {
		case gate.Block:
			p.fact(Loss, "blocked", "%s", text.Line(c.Reason))
		case gate.Ask:
			p.fact(Warning, "asked", "%s", text.Line(c.Reason))
		}
		p.files(c.Files)
	}
	if others := where(t.Others, func(f File) bool { return f.Apart == journal.OtherTime }); len(others) > 0 {
		p.line("\nChanged during or after this turn, while none of its calls ran:")
		p.files(others)
	}
}

func (p Printer) files(files []File) {
	p.list(len(files), p.Most, func(i int) {
		f, tone, remark := files[i], Gain, ""
		if f.Change == "deleted" {
			tone = Loss
		}
		switch {
		case f.NotHeld != "":
			remark = "  (not in a checkpoint: " + f.NotHeld + ")"
		case f.Undone:
			remark = "  (undone)"
		case f.Apart == journal.Shared:
			remark = "  (another conversation ran too)"
		}
		p.fact(tone, f.Change, "%s%s", name(f.Path, f.Folder), p.paint(Quiet, remark))
	})
}

func where[T any](all []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !test(v) })
}
