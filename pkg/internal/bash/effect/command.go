package effect

import (
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// lookup returns the entry for a program. That of an unlisted one reads its operands.
func lookup(table []program, name string) *program {
	for i := range table {
		if shell.HasWord(table[i].names, name) {
			return &table[i]
		}
	}
	return &program{}
}

func (p *program) scan(words []shell.Word) Args {
	return Scan(words, p.given, p.tree, p.edits, p.inert, p.reads, p.writes, p.values)
}

// access returns what the program does to its operands when given args.
func (p *program) access(args Args) Access {
	a := Access{Op: p.op, Tree: p.tree == always || args.Has(p.tree)}
	switch {
	case args.Has(p.edits):
		a.Op = Write
	case args.Has(p.inert):
		a.Op = Read
	}
	return a
}

// paths returns the operands that are not data.
func (p *program) paths(args Args) []shell.Word {
	if args.Has(p.given) {
		return args.Operands
	}
	return args.from(p.data)
}

// command records what the current command's program does to its arguments.
func (t *tracer) command() {
	name, words := t.cmd.Name(), t.cmd.Args()
	if shell.HasWord("npx bunx pnpx", name) && len(words) > 0 {
		name, words = words[0].Text, words[1:]
	}
	switch {
	case name == "find" || name == "gfind":
		t.find(words)
		return
	case t.cmd.Wraps && name != "fd":
		// The wrapped command comes next. Only a flag can name a file of the wrapper's.
		args := Scan(t.cmd.Own, "-a= -o= --arg-file= --output=")
		switch name {
		case "time":
			t.touch(Access{Op: Write}, args.Values("-o --output")...)
		case "xargs":
			t.touch(Access{Op: Read}, args.Values("-a --arg-file")...)
			t.feedInput()
		}
		return
	}
	if len(t.cmd.Words) > 0 && strings.Contains(t.cmd.Words[0].String(), "/") {
		t.touch(Access{Op: Read}, t.cmd.Words[0])
	}
	p := lookup(programs, name)
	args := p.scan(withDash(name, words))
	t.touch(Access{Op: Read}, args.Values(p.reads)...)
	t.touch(Access{Op: Write}, args.Values(p.writes)...)
	if !t.irregular(name, words, args, p.access(args)) {
		t.operands(p, args)
	}
}

func (t *tracer) operands(p *program, args Args) {
	a, paths := p.access(args), p.paths(args)
	switch {
	case p.names == "":
		for _, f := range args.Flags {
			if f.HasValue {
				paths = append(paths, f.Value)
			}
		}
	case len(paths) == 0 && !a.Op.Changes() && (a.Tree || a.Op == List):
		paths = []shell.Word{shell.Literal(".")}
	}
	t.touch(a, paths...)
}

// irregular follows a program whose operands differ in kind, and reports whether
// it has dealt with all of them.
func (t *tracer) irregular(name string, words []shell.Word, args Args, a Access) bool {
	switch name {
	case "cp", "gcp", "mv", "gmv", "ln", "gln", "install", "ginstall", "ditto", "scp", "rsync":
		t.copy(strings.TrimPrefix(name, "g"), args, a)
	case "tar", "gtar", "bsdtar":
		t.tar(args)
	case "zip":
		t.touch(Access{Op: Write}, args.Operands[:min(1, len(args.Operands))]...)
		t.touch(a, args.from(1)...)
	case "unzip":
		t.unzip(args)
	case "curl", "wget":
		t.download(name, args)
	case "dd":
		t.dd(args)
	case "chmod":
		t.chmod(words, args, a)
	case "git":
		t.git(words)
	case "uniq", "ddrescue":
		t.touch(Access{Op: Write}, args.from(1)...)
		return false
	case "fish", "csh", "tcsh", "su", "sudo":
		// The shell package does not follow these, whose simple commands read as bash's do.
		for _, script := range append(args.Values("-c"), t.input()...) {
			t.nested(script.String())
		}
		return false
	case "sed", "gsed":
		// BSD's -i takes the next word as its suffix, and is mostly given ''.
		if a.Op != Write || len(args.Operands) == 0 || !args.Operands[0].Is("") || args.Has("-e -f") {
			return false
		}
		t.touch(a, args.from(2)...)
	case "python", "python2", "python3", "node", "bun", "perl", "ruby":
		t.inline(args.Values("-c -e -E -p --eval --print"))
		return false
	default:
		return false
	}
	return true
}
