package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/host/install"
)

type installOptions struct {
	project, dryRun, all bool
	asking               agent.Asking
}

func addAskingFlags(cmd *cobra.Command) {
	cmd.Flags().Bool(string(agent.AskUnlessChecked), false, "leave default mode's prompt to the host while it has a check of its own")
	cmd.Flags().Bool(string(agent.AskAlways), false, "always use pmode's prompt in default mode")
	cmd.Flags().Bool(string(agent.AskNever), false, "never use pmode's prompt in default mode")
	cmd.MarkFlagsMutuallyExclusive(string(agent.AskUnlessChecked), string(agent.AskAlways), string(agent.AskNever))
}

// asking returns the choice that those flags make.
func asking(cmd *cobra.Command) agent.Asking {
	for _, choice := range host.Askings() {
		if given, _ := cmd.Flags().GetBool(string(choice)); given {
			return choice
		}
	}
	return ""
}

func (o *installOptions) bind(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.project, "project", false, "change this project's settings, not the user's")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "list the changes and make none")
}

func newInstallCmd(a *app) *cobra.Command {
	var opts installOptions
	cmd := &cobra.Command{
		Use:   "install HOST",
		Short: "Set pmode up in an agent program",
		Long: `Set pmode up in one of ` + strings.Join(hostNames[host.Installer](), ", ") + `. Every other
setting is kept. Run it again after moving or upgrading pmode.

Claude Code and Codex have permissions of their own, and a new install leaves
default mode's prompt to them (--host-asks). In the other hosts pmode asks. Plan
mode and the guard hold either way, and installing again keeps the choice.`,
		Example: `  pmode install claude
  pmode install claude --ask
  pmode install codex --project --dry-run`,
		Args:      argCount(1, 1),
		ValidArgs: hostNames[host.Installer](),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.asking = asking(cmd)
			return a.runInstall(opts, args[0])
		},
	}
	opts.bind(cmd)
	addAskingFlags(cmd)
	return cmd
}

func newUninstallCmd(a *app) *cobra.Command {
	var opts installOptions
	cmd := &cobra.Command{
		Use:       "uninstall HOST|--all",
		Short:     "Take pmode out of an agent program",
		Long:      "Remove what \"pmode install\" added to a host's settings. pmode's own config and state stay.",
		Example:   "  pmode uninstall --all",
		Args:      argCount(0, 1),
		ValidArgs: hostNames[host.Installer](),
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.all == (len(args) > 0) {
				return usageError(cmd, errors.New("give either a host or --all"))
			}
			if opts.all {
				args = hostNames[host.Installer]()
			}
			return a.runUninstall(opts, args)
		},
	}
	opts.bind(cmd)
	cmd.Flags().BoolVar(&opts.all, "all", false, "take it out of every host")
	return cmd
}

// installResult is what happened to one host.
type installResult struct {
	Host    string           `json:"host"`
	DryRun  bool             `json:"dryRun"`
	Changes []install.Change `json:"changes"`
	Advice  []string         `json:"advice,omitempty"`
}

func (o installOptions) target(s scope) host.Target {
	target := host.Target{Env: host.NewEnv(s.Supervisor), Asking: o.asking}
	target.Binary = stablePath(target.Env)
	if o.project {
		target.Project = s.ref.Root
	}
	return target
}

// stablePath prefers the binary's name on PATH, which package managers keep across
// upgrades, to the versioned file that it links to.
func stablePath(env host.Env) string {
	if found, err := exec.LookPath("pmode"); err == nil && filepath.IsAbs(found) && env.IsBinary(found) {
		return found
	}
	return env.Binary
}

func (a *app) runInstall(opts installOptions, name string) error {
	h, err := findHost[host.Installer](name)
	if err != nil {
		return err
	}
	s, err := a.open()
	if err != nil {
		return err
	}
	target := opts.target(s)
	if strings.Contains(target.Binary, string(os.PathSeparator)+"go-build") {
		return errors.New("`go run` deletes this binary, and a hook without it blocks every call: run `make install` first")
	}
	if target.Asking, err = install.Choose(h, target); err != nil {
		return err
	}
	changes, err := install.Add(h, target)
	if err == nil && !opts.dryRun {
		err = install.Write(changes)
	}
	if err != nil {
		return err
	}
	result := installResult{h.Name(), opts.dryRun, changes, h.Advice(target)}
	return a.report(result, func() {
		a.printChanges(result)
		if opts.dryRun {
			return
		}
		a.print("\npmode is installed in %s %s.", h.Title(), opts.reach())
		a.printEffects(s, h, target)
		for _, advice := range append(result.Advice, "`pmode doctor` checks that it is in force.") {
			a.print("- %s", advice)
		}
	})
}

// printEffects says what will change for the user.
func (a *app) printEffects(s scope, h host.Installer, target host.Target) {
	a.print("- In every mode, a guard blocks dangerous calls and asks about secrets.")
	a.print("- In default mode, %s.", install.WhoAsks(h, target.Asking))
	if hint := install.OlderHint(h, target); hint != "" {
		a.print("  That is as before; %s.", hint)
	}
	a.print("- Plan mode blocks changes. Auto mode does not ask, and keeps the agent going.")
	if st, err := s.Read(s.ref); err == nil {
		a.print("This project is in %s mode.\n\nNext:", st.Mode())
	}
}

func (o installOptions) reach() string {
	if o.project {
		return "for this project"
	}
	return "for all your projects"
}

func (a *app) runUninstall(opts installOptions, names []string) error {
	s, err := a.open()
	if err != nil {
		return err
	}
	results, errs := []installResult{}, []error{}
	for _, name := range names {
		h, err := findHost[host.Installer](name)
		if err != nil {
			return err
		}
		changes, err := install.Undo(h, opts.target(s))
		if err == nil && !opts.dryRun {
			err = install.Write(changes)
		}
		if err != nil {
			errs = append(errs, err) // one host's broken settings must not keep pmode in the others
			continue
		}
		changes = slices.DeleteFunc(changes, func(c install.Change) bool { return c.Action == install.Keep })
		results = append(results, installResult{Host: h.Name(), DryRun: opts.dryRun, Changes: changes, Advice: opts.leftBehind(s, h)})
	}
	return errors.Join(append(errs, a.report(results, func() {
		for _, r := range results {
			if a.printChanges(r); len(r.Changes) == 0 {
				a.print("pmode was not installed in %s %s.", r.Host, opts.reach())
			} else if !r.DryRun {
				a.print("pmode is removed from %s. Restart it if it is running.", r.Host)
			}
			for _, advice := range r.Advice {
				a.print("%s", advice)
			}
		}
		if opts.all && !opts.project {
			a.print("An install made with --project in another project stays: run `pmode uninstall --all --project` there.")
		}
		a.print("The journals and checkpoints, with their copies of your files, stay in %s until you delete them.",
			filepath.Dir(s.Store.ProjectDir(s.ref.Root)))
	}))...)
}

// leftBehind names an installation that uninstalling has not reached.
func (o installOptions) leftBehind(s scope, h host.Installer) []string {
	var advice []string
	for _, found := range install.Found(h, host.NewEnv(s.Supervisor), s.ref.Root) {
		switch {
		case found.Project != "" && !o.project:
			advice = append(advice, fmt.Sprintf("It is still installed for this project: `pmode uninstall %s --project` removes it.", h.Name()))
		case found.Project == "" && o.project:
			advice = append(advice, fmt.Sprintf("It is still installed for all your projects: `pmode uninstall %s` removes it.", h.Name()))
		}
	}
	return advice
}

func (a *app) printChanges(r installResult) {
	for _, c := range r.Changes {
		verb := string(c.Action)
		if r.DryRun {
			verb = "would " + verb
		}
		a.print("%-6s %s (%s)", verb, c.Path, c.What)
	}
}
