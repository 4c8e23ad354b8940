package effect

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// Git splits git's arguments into its own flags, the subcommand and the rest.
func Git(words []shell.Word) (global Args, subcommand string, rest []shell.Word) {
	flags := shell.Getopt{Flags: []string{"-C= -c= --git-dir= --work-tree= --namespace= --config-env="}, InOrder: true}
	for arg := range flags.Scan(words) {
		if arg.Kind != shell.Flag {
			return global, arg.Word.Text, words[arg.Index+1:]
		}
		global.Flags = append(global.Flags, arg)
	}
	return global, "", nil
}

// gitCommands holds the subcommands that do more to an operand than read it, or less.
var gitCommands = []program{
	{names: "commit tag merge stash notes", reads: "-F= --file=", values: "-m= --message= --author="},
	{names: "grep", data: 1, given: patternFlags, reads: "-f=", values: searchValues, tree: "--no-index --untracked"},
	{names: "log show diff", writes: "--output=", tree: "--no-index", values: "-G= -S= -n= --grep= --author="},
	{names: "status ls-files check-ignore", op: List},
	{names: "branch switch push pull fetch remote rev-parse", data: all},
	{names: "config", data: all, reads: "-f= --file="},
	{names: "rm", op: Delete, tree: "-r", inert: "-n --cached --dry-run"},
	{names: "clean", op: Delete, tree: always, inert: "-n --dry-run", values: "-e= --exclude="},
	{names: "checkout", op: Write, values: "-b= -B="},
	{names: "restore", op: Write, inert: "-S --staged", edits: "-W --worktree", values: "-s= --source="},
	{names: "clone", op: Write, data: 1, tree: always, values: "-b= -c= -j= -o= --branch= --config= --depth= --filter= --origin= --reference="},
}

func (t *tracer) git(words []shell.Word) {
	global, subcommand, rest := Git(words)
	for _, dir := range global.Values("-C") {
		t.touch(Access{Op: List}, dir)
		t.chdir(dir)
	}
	t.touch(Access{Op: List}, global.Values("--git-dir --work-tree")...)
	if subcommand == "mv" {
		t.copy("mv", Scan(rest), Access{Op: Move, Tree: true})
		return
	}
	p := lookup(gitCommands, subcommand)
	args := p.scan(rest)
	a := p.access(args)
	a.Adds = subcommand == "clone"
	a.SparesIgnored = !a.Adds && !args.Has("-x -X")
	t.touch(Access{Op: Read}, args.Values(p.reads)...)
	t.touch(Access{Op: Write}, args.Values(p.writes)...)
	paths := p.paths(args)
	if len(paths) == 0 && a.Tree && !a.Adds {
		paths = []shell.Word{shell.Literal(".")}
	}
	// Two paths, of which one may be outside the repository, imply --no-index.
	if subcommand == "diff" && len(paths) == 2 && slices.ContainsFunc(paths, func(w shell.Word) bool {
		return w.Root != shell.NoRoot || strings.HasPrefix(w.Text, "/") || strings.HasPrefix(w.Text, "../")
	}) {
		a.Tree = true
	}
	for _, w := range paths {
		// A path may follow a revision, as in HEAD:go.mod.
		if i := strings.IndexByte(w.Text, ':'); i >= 0 && a.Op == Read && isRemote(w) {
			w = w.From(i + 1)
		}
		t.touch(a, w)
	}
}
