package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// A feed is the paths that a command prints, for find -exec, xargs, read or a
// command substitution to hand to a later one.
type feed struct {
	places   []place
	span     shell.Span // of the command that prints them
	prefix   string     // what the shell package knows to come before each path of find's
	read     bool       // a variable holds them
	filtered bool       // only some of them get through
}

// isFed reports whether w stands for the paths in the feed.
func (t *tracer) isFed(w shell.Word) bool {
	if len(t.feed.places) == 0 || !w.Dynamic {
		return false
	}
	prefix, ok := strings.CutSuffix(w.String(), placeholder)
	if slices.Contains(t.cmd.Via, "find") || slices.Contains(t.cmd.Via, "xargs") {
		return ok && (prefix == "" || prefix == "./" || prefix == t.feed.prefix)
	}
	substituted := w.Span.Start < t.feed.span.Start && t.feed.span.End < w.Span.End
	return ok && (prefix == "" && substituted || t.feed.read && (prefix == "" || prefix == t.feed.prefix))
}

// fed returns the paths in the feed.
func (t *tracer) fed() []place {
	const placeCost = 64
	if !t.spend(placeCost * len(t.feed.places)) {
		return []place{{path: Elsewhere}}
	}
	places := slices.Clone(t.feed.places)
	for i := range places {
		if t.feed.filtered && len(places[i].only) == 0 {
			places[i].only = []string{Unknown}
		}
	}
	return places
}

// updateFeed notes what the current command does to the feed.
func (t *tracer) updateFeed() {
	switch name := t.cmd.Name(); {
	case name == "find" || t.cmd.Wraps || slices.Contains(t.cmd.Via, "find") || shell.HasWord("sort uniq tac tr tee", name):
	case name == "read":
		t.feed.read = t.followsPipe()
	case shell.HasWord("grep rg head tail", name):
		t.feed.filtered = true
	case shell.HasWord("echo printf ls dirname realpath readlink", name):
		t.feed = t.printed(name)
	default:
		t.feed = feed{}
	}
}

// followsPipe reports whether a pipe stands between the feed and the current command.
func (t *tracer) followsPipe() bool {
	between := shell.Span{Start: t.feed.span.End, End: t.cmd.Span.Start}
	return between.Start < between.End && strings.HasPrefix(strings.TrimSpace(t.script.Text(between)), "|")
}

// printed returns the paths that echo, ls or one of their kin prints.
func (t *tracer) printed(name string) feed {
	f, args := feed{span: t.cmd.Span}, Scan(t.cmd.Args())
	if name == "ls" && len(args.Operands) == 0 {
		args.Operands = []shell.Word{{Pattern: "*", Glob: true}}
	}
	for _, w := range args.Operands {
		if name != "ls" || w.Glob || args.Has("-d") {
			f.places = append(f.places, t.places(w)...)
		}
	}
	if name == "dirname" {
		for i, p := range f.places {
			f.places[i] = p.join(place{path: ".."})
		}
	}
	return f
}

// feedInput feeds the words of the here-document that xargs is given.
func (t *tracer) feedInput() {
	for _, input := range t.input() {
		t.feed = feed{}
		for name := range strings.FieldsSeq(strings.ReplaceAll(input.String(), "$HOME", t.home)) {
			t.feed.places = append(t.feed.places, t.places(shell.Literal(name))...)
		}
	}
}

// find records what find lists, deletes and writes, and feeds what it finds.
func (t *tracer) find(words []shell.Word) {
	for len(words) > 0 && shell.HasWord("-H -L -P -E -X -d -s -x", words[0].Text) {
		words = words[1:]
	}
	n := slices.IndexFunc(words, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-") || w.Is("(") || w.Is("!") })
	if n < 0 {
		n = len(words)
	}
	roots, e := words[:n], readExpression(words[n:])
	if n == 0 {
		roots = []shell.Word{shell.Literal(".")}
	}
	t.touch(Access{Op: List, Tree: true}, roots...)
	t.touch(Access{Op: Write}, e.outputs...)
	found := feed{span: t.cmd.Span, prefix: roots[0].String()}
	for _, root := range roots {
		for _, p := range t.places(root) {
			found.places = append(found.places, e.below(p)...)
		}
	}
	if t.feed = found; e.deletes {
		for _, p := range found.places {
			t.record(Access{Op: Delete}, p)
		}
	}
}

// An expression is what matters of the tests and actions of find.
type expression struct {
	names   []string // what it finds has one of these names; empty if it may have any
	shallow bool
	deletes bool
	outputs []shell.Word
}

func readExpression(words []shell.Word) expression {
	var e expression
	var names []string // of the current alternative
	open := false      // an earlier alternative had none
	for i := 0; i < len(words); i++ {
		primary, negated := words[i].Text, i > 0 && (words[i-1].Is("!") || words[i-1].Is("-not"))
		value := words[min(i+1, len(words)-1)]
		switch primary {
		case "-name", "-iname", "-path", "-ipath", "-wholename":
			if name := path.Base(strings.ReplaceAll(value.String(), placeholder, Unknown)); !negated && strings.Trim(value.String(), "*./") != "" {
				if name == "*" {
					name = Unknown
				}
				names = append(names, name)
			}
		case "-regex", "-iregex", "-empty", "-samefile", "-inum", "-lname", "-xtype":
			if !negated && !value.Is(".*") {
				names = append(names, Unknown)
			}
		case "-prune":
			if value.Is("-o") { // what went before is left out
				names, i = nil, i+1
			}
		case "-o", "-or":
			open, e.names, names = open || len(names) == 0, append(e.names, names...), nil
		case "-maxdepth":
			e.shallow = value.Is("1")
		case "-delete":
			e.deletes = true
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			e.outputs = append(e.outputs, value)
		case "-exec", "-execdir", "-ok", "-okdir":
			for i < len(words) && !words[i].Is(";") && !words[i].Is("+") {
				i++
			}
		}
		i += shell.FindValues(primary)
	}
	if e.names = append(e.names, names...); open || len(names) == 0 {
		e.names = nil
	}
	return e
}

// below returns what the expression finds below root.
func (e expression) below(root place) []place {
	const maxNames = 8 // each multiplies the places
	if !e.shallow || len(e.names) == 0 || len(e.names) > maxNames {
		root.tree, root.only = true, e.names
		return []place{root}
	}
	places := make([]place, len(e.names))
	for i, name := range e.names {
		places[i] = root.join(place{path: name, glob: true})
	}
	return places
}
