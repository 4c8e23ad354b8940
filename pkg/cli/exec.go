package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/ui"
)

func newExecCmd(a *app) *cobra.Command {
	var noAsk bool
	cmd := &cobra.Command{
		Use:   "exec [BASH OPTIONS] -c COMMAND | exec -- PROGRAM [ARG...]",
		Short: "Run a command if the gate lets it",
		Long: `Put a command through the gate, ask on the terminal if need be, and run it.
The exit status is the command's own, or 126 if it was blocked.

"pmode -c" is short for "pmode exec -c", so "SHELL := pmode" gates every recipe of
a Makefile. PMODE_MODE overrides the session's mode.`,
		Example: `  pmode exec -c 'git log | head'
  pmode exec -- touch notes.txt
  make SHELL=pmode .SHELLFLAGS='-eu -o pipefail -c'`,
		// Bash's options are not of the form that pflag reads.
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, err := parseExec(args)
			if err == nil {
				cmd.Flags().AddFlagSet(cmd.InheritedFlags())
				err = cmd.Flags().Parse(line.flags)
			}
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			if err == nil && len(line.argv) == 0 {
				err = errors.New("there is nothing to run: give -c COMMAND, or -- PROGRAM")
			}
			if err != nil {
				return usageError(cmd, err)
			}
			return a.runExec(cmd.Context(), line, noAsk)
		},
	}
	cmd.Flags().BoolVar(&noAsk, "no-ask", false, "skip default mode's prompt; the guard and plan mode still apply")
	return cmd
}

func (a *app) runExec(ctx context.Context, line execLine, noAsk bool) error {
	s, err := a.open()
	if err != nil {
		return err
	}
	from := agent.Sender{Conversation: s.ref.Conversation, Dir: s.dir, Abilities: agent.Notify}
	if noAsk {
		from.Asking = agent.AskNever
	}
	r := a.admit(ctx, s, from, agent.Call{Call: call.Call{Tool: "bash", Kind: call.Shell, Command: line.command}})
	for _, message := range []string{r.Notice, r.Error} {
		if message != "" {
			a.warn("pmode: %s", message)
		}
	}
	if r.Outcome != gate.Allow {
		a.warn("%s", r.Message)
		return exit{status: exitBlocked}
	}
	if err := os.Chdir(s.dir); err != nil {
		return err
	}
	program, err := exec.LookPath(line.argv[0])
	if err != nil {
		return exit{exitMissing, err}
	}
	// Replacing the process hands over its status, its signals and make's job server.
	return exit{exitBlocked, syscall.Exec(program, line.argv, os.Environ())}
}

// admit puts a call through the gate, and asks on the terminal if there is one.
func (a *app) admit(ctx context.Context, s scope, from agent.Sender, e agent.Call) agent.Reply {
	tty, err := ui.OpenTTY()
	if err != nil {
		return s.Handle(ctx, from, e)
	}
	defer tty.Close()
	from.Abilities |= agent.Dialog
	r := s.Handle(ctx, from, e)
	if r.Outcome != gate.Ask {
		return r
	}
	if turn, err := ui.TakeTurn(s.Store.Dir); err == nil {
		defer turn.Close()
	}
	// A job that asked meanwhile may have been answered with "always allow".
	if r.Kind == gate.KindDefault {
		if r = s.Handle(ctx, from, e); r.Outcome != gate.Ask {
			return r
		}
	}
	choice, err := ui.Terminal{In: tty, Out: tty}.Select(ctx, "Run this command?", r.Message, menu(r.Choices), "")
	if err != nil {
		choice = ""
	}
	e.Answer = &agent.Answer{Choice: cmp.Or(choice, agent.ChoiceBlock), Reason: r.Reason}
	return s.Handle(ctx, from, e)
}
