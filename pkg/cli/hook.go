package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/host"
)

func newHookCmd(a *app) *cobra.Command {
	var hook host.Hook
	var duplex bool
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer one event from a host",
		Long: `Read one event from standard input, and answer on standard output in the host's
own format. "pmode install" arranges these calls. HOST is one of ` + strings.Join(hostNames[host.Host](), ", ") + `;
generic is a host-neutral format for any other agent.`,
		Example:   `  echo '{"type":"call","conversation":"c1","call":{"kind":"bash","command":"ls"}}' | pmode hook generic`,
		Args:      argCount(1, 1),
		ValidArgs: hostNames[host.Host](),
		RunE: func(cmd *cobra.Command, args []string) error {
			hook.Asking = asking(cmd)
			if duplex {
				hook.Duplex = &host.Duplex{Out: a.stdout}
			}
			return a.runHook(cmd.Context(), hook, args[0])
		},
	}
	addAskingFlags(cmd)
	cmd.Flags().BoolVar(&hook.NeverBlock, "never-block", false, "the event is no tool call, so stay silent on failure")
	cmd.Flags().BoolVar(&duplex, "duplex", false, "the event is one line, and a shim answers the reviewer's questions")
	cmd.Flags().Lookup("duplex").Hidden = true
	return cmd
}

// plainHook reads a hook's command line as install writes it. To build the command tree
// for it would add a tenth to the instructions of every tool call.
func (a *app) plainHook(args []string) (hook host.Hook, ok bool) {
	if len(args) < 2 || args[0] != "hook" || strings.HasPrefix(args[1], "-") {
		return hook, false
	}
	flags := args[2:]
	if hook.Asking = host.AskingIn(flags[:min(1, len(flags))]); hook.Asking != "" {
		flags = flags[1:]
	}
	switch strings.Join(flags, "\x00") {
	case "--never-block":
		hook.NeverBlock = true
	case "--duplex":
		hook.Duplex = &host.Duplex{Out: a.stdout}
	default:
		return hook, len(flags) == 0
	}
	return hook, true
}

func (a *app) runHook(ctx context.Context, hook host.Hook, name string) (err error) {
	if hook.Host, err = findHost[host.Host](name); err != nil {
		return err
	}
	hook.Open = func() (*agent.Supervisor, string, error) {
		a.uproot(hook.Host)
		sup, err := a.supervisor()
		dir, _ := a.workDir() // most events name their own
		return sup, dir, err
	}
	reply, err := hook.Run(ctx, a.stdin)
	switch reply := reply.(type) {
	case nil:
		if err != nil {
			a.warn("pmode: %v", err)
		}
		return nil
	case host.Line:
		a.print("%s", reply)
		return nil
	default:
		return writeJSON(a.stdout, reply, "")
	}
}
