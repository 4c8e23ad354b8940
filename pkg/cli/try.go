package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/agent/mask"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/policy/rules"
	"github.com/pmode/pmode/pkg/internal/sandbox"
	"github.com/pmode/pmode/pkg/internal/store/project"
	"github.com/pmode/pmode/pkg/internal/ui"
)

type tryOptions struct {
	argv  []string
	diff  bool
	space byteSize
}

func newTryCmd(a *app) *cobra.Command {
	var o tryOptions
	var script string
	cmd := &cobra.Command{
		Use:   "try [--diff] -c COMMAND | try [--diff] -- PROGRAM [ARG...]",
		Short: "Run a command, and discard all that it changes",
		Long: `Run a command in a sandbox where writes succeed and then vanish. It has no network
but a loopback of its own, and your secrets are hidden from it. Afterwards, the
project's files that it would have changed are listed on standard error.

Agents may use this in every mode, to run tests, builds and linters. It needs Linux.
The exit status is the command's own, or 125 if it could not be confined and so
did not run.`,
		Example: `  pmode try -- go test ./...
  pmode try -c 'make && ./app --version'
  pmode try --diff -- npm run format`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch o.argv = args; {
			case a.json:
				return usageError(cmd, errors.New("try has no --json, since its output is the command's"))
			case cmd.Flags().Changed("command") && len(args) > 0:
				return usageError(cmd, fmt.Errorf("unexpected argument %q: put the whole command in quotes after -c", args[0]))
			case strings.TrimSpace(script) != "":
				o.argv = []string{"bash", "-c", "--", script}
			case len(args) == 0:
				return usageError(cmd, errors.New("there is nothing to run: give -c COMMAND, or -- PROGRAM"))
			}
			return a.runTry(o)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVarP(&script, "command", "c", "", "run `COMMAND` with bash")
	cmd.Flags().BoolVar(&o.diff, "diff", false, "also print the discarded changes as a patch")
	cmd.Flags().Var(&o.space, "space", "let the command write `SIZE`, such as 8GiB (default half of the memory)")
	return cmd
}

func (a *app) runTry(o tryOptions) error {
	spec, err := a.trySpec(o)
	if err != nil {
		return notConfined(err)
	}
	stdout := &lineEnder{w: a.stdout}
	stderr := &lineEnder{w: a.stderr}
	if sameFile(a.stdout, a.stderr) {
		stderr = stdout
	}
	spec.Stdout, spec.Stderr = stdout, stderr

	result, err := sandbox.Run(spec)
	if err != nil {
		return notConfined(err)
	}
	defer result.Close()

	changes, err := result.Changes()
	report := newTryReport(spec.Project, result, changes)
	if o.diff && len(report.own) > 0 {
		stdout.endLine()
		err = errors.Join(err, a.printPatch(report))
	}
	if lines := slices.Concat(report.discarded(), report.hints()); len(lines) > 0 {
		stderr.endLine()
		a.warn("%s", strings.Join(lines, "\n"))
	}
	if err != nil {
		err = fmt.Errorf("nothing was kept, but not all that was discarded can be shown: %w", err)
	}
	return exit{result.Status, err}
}

func (a *app) trySpec(o tryOptions) (sandbox.Spec, error) {
	s, err := a.openSession()
	if err != nil {
		return sandbox.Spec{}, err
	}
	dir := project.Resolve(s.dir)
	spec := sandbox.Spec{
		Argv: o.argv, Dir: dir, Project: project.Root(dir), Space: int64(o.space),
		Masks: func() (sandbox.Masks, error) {
			return mask.Finder{Callers: mask.Callers(), Supervise: supervisorIn, HostRules: hostReadRules}.Find(dir)
		},
	}
	// In auto mode, the recipes of a Makefile with SHELL := pmode run without asking.
	spec.Env = withVariables(mask.Environ(os.Environ()), "PMODE_MODE=auto", "PWD="+dir)
	for _, dir := range []string{
		a.getenv("HOME"), a.getenv("XDG_CACHE_HOME"), a.getenv("TMPDIR"), "/tmp", "/var/tmp", gitDirOutside(spec.Project),
	} {
		if filepath.IsAbs(dir) {
			spec.Writable = append(spec.Writable, project.Resolve(dir))
		}
	}
	// What is typed while the command runs stays with the user's shell.
	if null, _ := os.Open(os.DevNull); !ui.IsTerminal(a.stdin) && !sameFile(a.stdin, null) {
		spec.Stdin = a.stdin
	}
	return spec, nil
}

// gitDirOutside returns the repository of a linked work tree, or "".
func gitDirOutside(root string) string {
	if dir := project.Repository(root); !project.Holds(root, dir) {
		return dir
	}
	return ""
}

func withVariables(env []string, variables ...string) []string {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		env = append(slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, name+"=") }), variable)
	}
	return env
}

func supervisorIn(getenv func(string) string) (*agent.Supervisor, error) {
	return (&app{getenv: getenv}).supervisor()
}

func hostReadRules(sup *agent.Supervisor, dir string) ([]rules.Rule, error) {
	var all []rules.Rule
	for _, h := range hostsThatAre[host.Warden]() {
		found, err := h.ReadRules(host.NewEnv(sup), dir)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func notConfined(err error) error {
	message := "try cannot confine the command, so it did not run: " + err.Error()
	if errors.Is(err, sandbox.ErrKilled) {
		message = err.Error()
	}
	if e, ok := errors.AsType[*sandbox.Error](err); ok && e.Remedy != "" {
		message += "\nWhat would help: " + e.Remedy + "."
	}
	return exit{exitUnconfined, errors.New(message)}
}

// examineTry is doctor's finding. A machine without the sandbox is as safe, so it only warns.
func examineTry(root string) host.Finding {
	if e, ok := errors.AsType[*sandbox.Error](sandbox.Check(root)); ok {
		return host.Finding{Level: host.Warning, Text: "`pmode try` cannot run commands: " + e.Reason, Remedy: e.Remedy}
	}
	return host.Finding{Level: host.OK, Text: "`pmode try` can confine commands"}
}

func sameFile(a, b any) bool {
	stat := func(stream any) os.FileInfo {
		f, _ := stream.(*os.File)
		info, _ := f.Stat() // what is no file is the same as no other
		return info
	}
	return os.SameFile(stat(a), stat(b))
}

// lineEnder lets pmode's own output start on a new line after a command's.
type lineEnder struct {
	w    io.Writer
	open bool
}

func (l *lineEnder) Write(p []byte) (int, error) {
	if len(p) > 0 {
		l.open = p[len(p)-1] != '\n'
	}
	return l.w.Write(p)
}

func (l *lineEnder) endLine() {
	if l.open {
		fmt.Fprintln(l)
	}
}

// byteSize is the value of a flag such as 8GiB.
type byteSize int64

func (b *byteSize) Type() string { return "size" }

func (b *byteSize) String() string { return fmt.Sprint(int64(*b)) }

func (b *byteSize) Set(s string) error {
	n, err := humanize.ParseBytes(s)
	if err != nil || n < humanize.MByte || n > math.MaxInt64 {
		return errors.New("give a size of at least 1MB, such as 512MiB or 8GiB")
	}
	*b = byteSize(n)
	return nil
}
