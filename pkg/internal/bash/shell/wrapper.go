package shell

import (
	"slices"
	"strings"
)

// A wrapper is a program whose operands are another command.
type wrapper struct {
	names    string
	flags    string // all that it has, as for [Getopt]
	inert    string // flags with which it runs nothing
	chdir    string // flags that name the command's directory
	script   string // flags whose value is a shell script
	operands int    // how many come before the command
	assigns  bool   // NAME=value may come before the command
	joins    bool   // the command's words are joined and given to sh
}

var wrappers = []wrapper{
	{names: "env", flags: "- -0 -i -v -u= --null --ignore-environment --unset= --debug", chdir: "-C= --chdir=", script: "-S= --split-string=", assigns: true},
	{names: "timeout gtimeout", flags: "-f -p -v -k= -s= --foreground --preserve-status --verbose --kill-after= --signal=", operands: 1},
	{names: "nice", flags: "-# -n= --adjustment="},
	{names: "ionice", flags: "-t -c= -n= --class= --classdata= --ignore", inert: "-p= -P= -u="},
	{names: "nohup builtin noglob nocorrect busybox chronic unbuffer"},
	{names: "time", flags: "-a -h -l -p -q -v -f= -o= --append --portability --quiet --verbose --format= --output="},
	{names: "command", flags: "-p", inert: "-v -V"},
	{names: "exec", flags: "-c -l -a="},
	{names: "stdbuf", flags: "-i= -o= -e= --input= --output= --error="},
	{names: "setsid", flags: "-c -f -w --ctty --fork --wait"},
	{names: "caffeinate", flags: "-d -i -m -s -u -t= -w="},
	{names: "taskset", flags: "-a -c --all-tasks --cpu-list", inert: "-p --pid", operands: 1},
	{names: "chroot", flags: "--userspec= --groups= --skip-chdir", operands: 1},
	{names: "flock", flags: "-e -F -n -o -s -u -x -E= -w= --nonblock --shared --exclusive --timeout=", script: "-c= --command=", operands: 1},
	{names: "su runuser", flags: "- -l -m -p -g= -s= -u= --login --shell=", script: "-c= --command=", operands: 1},
	{
		names: "sudo doas pkexec", inert: "-e -l -v -K --edit --list --validate", chdir: "-D= --chdir=", assigns: true,
		flags: "-A -b -B -E -H -i -k -n -P -s -S -C= -g= -h= -p= -r= -R= -t= -T= -u= -U= " +
			"--askpass --background --login --non-interactive --preserve-env[=] --set-home --shell --stdin --group= --prompt= --user=",
	},
	{names: "watch", flags: "-b -c -e -g -p -t -w -d[=] -n= --color --differences[=] --errexit --chgexit --no-title --interval=", joins: true},
	{
		names: "xargs",
		flags: "-0 -o -p -r -t -x -a= -d= -E= -I= -J= -L= -n= -P= -R= -s= -S= -e[=] -i[=] -l[=] --null --no-run-if-empty --verbose --exit " +
			"--arg-file= --delimiter= --max-args= --max-procs= --max-chars= --eof[=] --replace[=] --max-lines[=]",
	},
}

// The lists of a wrapper's flags, in the order that [wrapper.getopt] gives them.
const (
	inertFlag = iota + 1
	chdirFlag
	scriptFlag
)

func (p *wrapper) getopt() Getopt {
	return Getopt{Flags: []string{p.flags, p.inert + " --help --version", p.chdir, p.script}, InOrder: true}
}

// program records a command and whatever it runs in turn.
func (w *walker) program(c Command) {
	switch name := c.Name(); name {
	case "":
	case "bash", "sh", "zsh", "dash", "ksh", "ash":
		w.shell(c)
		return
	case "find", "gfind":
		w.find(c)
		return
	case "fd", "fdfind":
		w.fd(c)
		return
	case "mise", "direnv", "uv", "poetry", "bundle", "rtk":
		w.launcher(c)
		return
	default:
		for i := range wrappers {
			if HasWord(wrappers[i].names, name) {
				w.unwrap(&wrappers[i], c)
				return
			}
		}
	}
	w.emit(c)
}

// wrapped holds what a wrapper's arguments say about the command it runs.
type wrapped struct {
	start   int // of the command, in the arguments
	flags   []Arg
	assigns []Assign
	unsure  *Word // an argument that leaves start in doubt
	inert   bool
}

func (p *wrapper) read(args []Word) wrapped {
	r, operands := wrapped{start: len(args)}, p.operands
	for arg := range p.getopt().Scan(args) {
		name, _, isAssign := strings.Cut(arg.Word.Text, "=")
		switch {
		case arg.Kind == Flag:
			r.flags = append(r.flags, arg)
			r.inert = r.inert || arg.List == inertFlag
			if arg.List < 0 || arg.Value.Many {
				r.unsure = &arg.Word
			}
		case arg.Word.Is("-") && HasWord(p.flags, "-"):
		case p.assigns && isAssign && arg.Word.Root == NoRoot:
			r.assigns = append(r.assigns, Assign{arg.Word.Span, name, arg.Word.From(len(name) + 1), true})
			if arg.Word.Many {
				r.unsure = &arg.Word
			}
		case operands > 0:
			if operands--; arg.Word.Many || arg.Kind == Unsure {
				r.unsure = &arg.Word
			}
		case p.script != "" && arg.Word.Is("-c") && arg.Index+1 < len(args):
			r.flags = append(r.flags, Arg{List: scriptFlag, Value: args[arg.Index+1]})
			return r
		default:
			r.start = arg.Index
			return r
		}
	}
	return r
}

func (w *walker) unwrap(p *wrapper, c Command) {
	args := c.Args()
	r := p.read(args)
	if r.unsure != nil {
		w.hazard(r.unsure.Span, "this argument leaves it unclear which command "+c.Name()+" runs")
	}
	c.Wraps, c.Own = r.start < len(args) && !r.inert, args[:r.start]
	w.emit(c)
	if r.inert {
		return
	}
	inner, scope := args[r.start:], w.subshell
	if HasWord("command builtin noglob nocorrect time", c.Name()) {
		scope = w.maybe // these can run a builtin in the current shell
	}
	scope(func() {
		if HasWord("env exec", c.Name()) && slices.ContainsFunc(c.Own, func(a Word) bool { return a.Dash }) {
			w.set("HOME", w.get("HOME").union(unknown())) // it may have been unset
		}
		for _, flag := range r.flags {
			switch flag.List {
			case chdirFlag:
				w.chdir(flag.Value)
			case scriptFlag:
				w.within(c, func() { w.child(join(append([]Word{flag.Value}, inner...)), nil, true) })
			}
		}
		switch {
		case len(inner) == 0:
		case p.joins:
			w.within(c, func() { w.child(join(inner), nil, true) })
		case c.Name() == "xargs":
			w.inner(c, nil, w.withInput(c, r.flags, inner))
		default:
			w.inner(c, r.assigns, inner)
		}
		// An unknown flag may have taken what seemed to be the program as its value.
		for skip := 1; r.unsure != nil && skip < min(len(inner), 3); skip++ {
			rest := c
			rest.Words = slices.Concat(c.Words[:1], slices.Repeat([]Word{{Span: c.Span, Text: "0"}}, p.operands), inner[skip:])
			w.nest(func() { w.unwrap(p, rest) })
		}
	})
}

// inner records the command that the wrapper c runs.
func (w *walker) inner(c Command, assigns []Assign, words []Word) {
	if len(words) == 0 {
		return
	}
	span := words[0].Span
	for _, word := range words {
		span.End = max(span.End, word.Span.End)
	}
	w.within(c, func() {
		w.builtin(Command{Span: span, Assigns: assigns, Words: words, Redirects: c.Redirects, Dirs: w.dirs()})
	})
}

// shell follows the script that a shell is given as an argument or as input.
func (w *walker) shell(c Command) {
	args, command := c.Args(), false
	operands := args[len(args):]
	flags := Getopt{Flags: []string{"-c -e -u -x -v -l -f -o= --login --noprofile --norc", "-O= --rcfile= --init-file="}, InOrder: true}
	var odd *Word
	for arg := range flags.Scan(args) {
		if arg.Kind != Flag && !strings.HasPrefix(arg.Word.Text, "+") {
			operands = args[arg.Index:]
			break
		}
		command = command || arg.Name == "-c"
		if arg.Kind != Flag || arg.List != 0 || arg.HasValue && !(arg.Value.IsLiteral() && HasWord("pipefail errexit nounset xtrace", arg.Value.Text)) {
			odd = &arg.Word
		}
	}
	c.Wraps, c.Own = command && len(operands) > 0, args[:len(args)-len(operands)]
	w.emit(c)
	posix := c.Name() != "bash" && c.Name() != "zsh"
	input := hereText(c)
	if input == nil && len(operands) == 0 {
		input, w.upstream = w.upstream.printed(), nil
	}
	switch {
	case c.Wraps:
		if odd != nil {
			w.hazard(odd.Span, "this option can change how "+c.Name()+" reads its script")
		}
		w.within(c, func() { w.child(operands[0], operands[min(2, len(operands)):], posix) })
	case input != nil:
		// Not Wraps: a command that reads its input can change the rest of such a script.
		w.within(c, func() { w.child(*input, nil, posix) })
	}
}

// child walks a script that a new shell runs.
func (w *walker) child(script Word, args []Word, posix bool) {
	w.subshell(func() {
		w.doubt() // only exported variables reach it
		w.maybe(func() { w.export(w.env) })
		w.setArguments(args, true)
		w.posix = posix
		w.redirects = slices.DeleteFunc(slices.Clone(w.redirects), func(r Redirect) bool { return r.Op == Here })
		w.nested(script)
	})
}

// launcher follows a tool that runs a command in a project's environment.
// That is the tool's own doing, so the whole command stays its own.
func (w *walker) launcher(c Command) {
	w.emit(c)
	args := c.Args()
	if len(args) < 2 || !HasWord("exec x run proxy", args[0].Text) || c.Name() == "mise" && args[0].Is("run") {
		return
	}
	start := 1 + slices.IndexFunc(args, func(a Word) bool { return a.Is("--") })
	switch {
	case c.Name() == "direnv":
		start = 2
	case c.Name() != "mise" && !args[1].Dash:
		start = 1
	}
	if start > 0 {
		w.subshell(func() { w.inner(c, nil, args[start:]) })
	}
}
