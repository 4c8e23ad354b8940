package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/agent/inspect"
)

func newAutomodeCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "automode",
		Aliases: []string{"guard", "auto-mode"},
		Short:   "Control the guard, and see its state unredacted",
		Long: `Control the guard: the permission rules, hard-deny checks, path checks and the
reviewer. It works in every mode, and these commands never change the mode.`,
		Example: `  pmode automode denials
  pmode automode reload`,
		Args: argCount(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.runInspect(string(inspect.Status), inspect.Unredacted) },
	}
	add := func(name, short string, run func(context.Context) error) {
		cmd.AddCommand(&cobra.Command{
			Use:               name,
			Short:             short,
			Example:           "  pmode automode " + name,
			Args:              argCount(0, 0),
			ValidArgsFunction: cobra.NoFileCompletions,
			RunE:              func(cmd *cobra.Command, _ []string) error { return run(cmd.Context()) },
		})
	}
	view := func(v inspect.View, short string) {
		add(string(v), short, func(context.Context) error { return a.runInspect(string(v), inspect.Unredacted) })
	}
	view(inspect.Status, "Show the counters and the last decision")
	view(inspect.Config, "Show the config in force, the log's path and any problems")
	view(inspect.Defaults, "Show the built-in lists")
	view(inspect.Denials, "Show the latest blocked calls, with their reasons")
	action := func(name, short string, do agent.Action) {
		add(name, short, func(ctx context.Context) error { return a.do(ctx, do) })
	}
	action("on", "Turn the guard on", agent.SetGuard(true))
	action("off", "Turn the guard off, for maintenance", agent.SetGuard(false))
	action("reset", "Clear the counters and the denial history", agent.ResetCounters)
	add("reload", "Make running conversations read the config again", a.runReload)
	cmd.AddCommand(newModelCmd(a))
	return cmd
}

func (a *app) runReload(ctx context.Context) error {
	s, err := a.open()
	if err != nil {
		return err
	}
	return a.doIn(ctx, s, s.Reload)
}
