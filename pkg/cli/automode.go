package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/agent/inspect"
	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/store/config"
	"github.com/pmode/pmode/pkg/internal/ui"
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
	add("on", "Turn the guard on", func(ctx context.Context) error { return a.do(ctx, agent.SetGuard(true)) })
	add("off", "Turn the guard off, for maintenance", func(ctx context.Context) error { return a.do(ctx, agent.SetGuard(false)) })
	add("reset", "Clear the counters and the denial history", func(ctx context.Context) error { return a.do(ctx, agent.ResetCounters) })
	add("reload", "Make running conversations read the config again", a.runReload)
	cmd.AddCommand(&cobra.Command{
		Use:   "model [PROVIDER/ID|off]",
		Short: "Choose the model that reviews calls in auto mode",
		Long: `Choose the model that reviews calls in auto mode, and save it in your config. With no
argument, a terminal gets a form and anything else the current model.
The providers are ` + strings.Join(reviewer.Providers(), ", ") + `.`,
		Example:           "  pmode automode model ollama/qwen3",
		Args:              argCount(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runModel(cmd.Context(), strings.Join(args, ""))
		},
	})
	return cmd
}

func (a *app) runReload(ctx context.Context) error {
	s, err := a.open()
	if err != nil {
		return err
	}
	return a.doIn(ctx, s, s.Reload)
}

func (a *app) runModel(ctx context.Context, name string) error {
	s, st, err := a.read()
	if err != nil {
		return err
	}
	if terminal, ok := a.terminal(); ok && name == "" {
		if name, err = askModel(ctx, terminal, st.Config.Reviewer().Model); err != nil {
			return cancelled(err)
		}
	}
	if name == "" {
		var r agent.Reply
		err := s.SetModel("")(st, &r)
		return cmp.Or(err, a.report(agent.NewStatus(st), func() { a.print("%s", r.Notice) }))
	}
	if err := a.doIn(ctx, s, s.SetModel(name)); err != nil {
		return err
	}
	return s.Changed(ctx, s.ref, config.User)
}

func askModel(ctx context.Context, terminal ui.Terminal, current string) (string, error) {
	var options []ui.Option
	for _, name := range reviewer.Providers() {
		options = append(options, ui.Option{Value: name, Label: name})
	}
	options = append(options, ui.Option{Value: "off", Label: "no reviewer"})
	was, id, _ := strings.Cut(current, "/")
	provider, err := terminal.Select(ctx, "Reviewer's provider", "Your prompts and the agent's tool calls are sent to it.", options, was)
	if err != nil || provider == "off" {
		return provider, err
	}
	if provider != was {
		id = ""
	}
	id, err = terminal.Input(ctx, "Model id at "+provider, id, func(id string) error {
		_, err := reviewer.ParseModel(provider + "/" + strings.TrimSpace(id))
		return err
	})
	return provider + "/" + strings.TrimSpace(id), err
}
