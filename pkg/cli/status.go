package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/text"
)

func newStatusCmd(a *app) *cobra.Command {
	var short bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the mode, follow-ups, plan progress and guard counters",
		Example: `  pmode status
  PS1='[$(pmode status --short)] \$ '`,
		Args:              argCount(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return a.runStatus(short) },
	}
	cmd.Flags().BoolVar(&short, "short", false, "print one line, for a shell prompt or a status bar")
	return cmd
}

func (a *app) runStatus(short bool) error {
	s, st, err := a.read()
	if err != nil {
		return err
	}
	status := agent.NewStatus(st)
	return a.report(status, func() {
		if short {
			a.print("%s", status.Short())
			return
		}
		a.printStatus(st, status)
		if st.Conversation == nil {
			a.printConversations(s.Conversations(s.ref, st))
		}
	})
}

func (a *app) printStatus(st *session.State, s agent.Status) {
	row := func(label, format string, args ...any) { a.print("%-13s %s", label+":", fmt.Sprintf(format, args...)) }

	row("Session", "%s", text.Line(s.Session))
	origin := ""
	switch {
	case st.Override != "":
		origin = ", from PMODE_MODE"
	case s.Inherited:
		origin = ", inherited"
	}
	row("Mode", "%s%s (%s)", s.Mode, origin, s.Mode.Summary())

	followUps := fmt.Sprintf("at most %d", s.AutoDepth)
	if s.AutoDepth == 0 {
		followUps = "no cap"
	}
	if s.Conversation != "" {
		followUps = fmt.Sprintf("%d sent, %s", s.FollowUps, followUps)
	}
	if s.Done {
		followUps += "; stopped by `done`"
	}
	row("Follow-ups", "%s", followUps)

	if p := s.Plan; p != nil {
		row("Plan", "%s, %d of %s done", p.Status, p.Done, text.Count(p.Total, "step"))
	} else {
		row("Plan", "none")
	}

	g, state := s.Guard, "on"
	if !g.Enabled {
		state = "off"
	}
	row("Guard", "%s; %d checked, %d blocked", state, g.Checked, g.Blocked)
	if g.Reviewer != "" {
		row("Reviewer", "%s; %d allowed, %d denied", text.Line(g.Reviewer), g.ReviewerAllowed, g.ReviewerDenied)
	}
}

func (a *app) printConversations(conversations []*session.State) {
	const most = 5
	if len(conversations) > 0 {
		a.print("\nConversations, most recent first:")
	}
	for _, c := range conversations[:min(len(conversations), most)] {
		a.print("  %s  %-8s %s", text.Line(c.Conversation.ID), c.Conversation.Host, agent.NewStatus(c).Short())
	}
	if len(conversations) > most {
		a.print("  and %d more: see `pmode session list`", len(conversations)-most)
	}
}
