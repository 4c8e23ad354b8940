package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/text"
)

func completeFlag(cmd *cobra.Command, flag string, values []cobra.Completion) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func modeCompletions() []cobra.Completion {
	var names []cobra.Completion
	for _, m := range mode.All() {
		names = append(names, cobra.CompletionWithDesc(string(m), m.Summary()))
	}
	return names
}

func (a *app) completeSessions(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if sup, err := a.supervisor(); err == nil {
		for _, e := range sup.Store.Sessions() {
			if e.Err == nil && !filepath.IsAbs(e.State.Session.Name) {
				names = append(names, text.Line(e.State.Session.Name))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeConversations(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if s, err := a.openSession(); err == nil {
		if st, err := s.Read(s.ref); err == nil {
			for _, c := range s.Conversations(s.ref, st) {
				about := c.Conversation.Host + ", " + string(c.Mode())
				ids = append(ids, cobra.CompletionWithDesc(text.Line(c.Conversation.ID), about))
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeSteps(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var numbers []cobra.Completion
	if _, p, err := a.readPlan(); err == nil && len(args) == 0 {
		for _, step := range p.Steps {
			numbers = append(numbers, cobra.CompletionWithDesc(fmt.Sprint(step.Number), text.Line(text.Cut(step.Text, 60))))
		}
	}
	return numbers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
