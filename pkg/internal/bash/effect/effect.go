// Package effect works out which paths a tool call touches, and how.
//
// It knows the operands of the common programs that write, delete or read whole
// trees, and which operands are only data. An operand of any other program may
// be read. It does no I/O, so paths are as the call spells them: absolute and
// clean, with their links not followed.
package effect

import (
	"path"
	"slices"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
	"github.com/pmode/pmode/pkg/internal/call"
)

// An Op is a way of touching a path.
type Op int

// The ways of touching a path.
const (
	Read    Op = iota // its content
	List              // only names and attributes
	MakeDir           // creates a directory
	Write             // creates, replaces or edits it
	Delete
	Move  // takes it away or, as a mirror does, drops what it held
	Chmod // changes its mode or its owner
)

// Changes reports whether op leaves the file system different.
func (op Op) Changes() bool { return op != Read && op != List }

// What stands in a path for the parts that are not known until run time.
const (
	// Unknown is a pattern, and stands for a part after the start.
	Unknown = "?*"
	// Elsewhere is no pattern, and stands for the start: such a path can be
	// recognised only by how it ends.
	Elsewhere = "/" + placeholder

	placeholder = "${_}" // as in [shell.Word.String]
)

// An Access is one path that a call could touch.
type Access struct {
	Op   Op
	Path string
	Glob bool // Path is a pattern, as for [path.Match]
	Tree bool // what lies below Path is touched too

	// Only narrows a Tree to the entries whose names match one of these patterns.
	Only []string
	// Adds reports that a copy or an archive decides what is written: of a Tree,
	// only what it brings with it.
	Adds bool
	// SparesIgnored reports that git decides what of a Tree changes, and leaves alone
	// the files that it ignores.
	SparesIgnored bool
	// NoFollow reports that if Path is a symbolic link, the link is what changes.
	NoFollow bool
	// Mode is what chmod sets. It is empty for a change of owner.
	Mode string

	// Part is the command that touches the path, or the name of the file tool.
	Part string
	// Operand is the path as it is written in Part.
	Operand string
}

// Of returns what c touches. For a shell call, script is its parsed command; it
// may be nil for any other.
func Of(c call.Call, script *shell.Script, home string) []Access {
	if c.Kind != call.Shell {
		return ofFileTool(c)
	}
	if script == nil {
		return nil
	}
	t := tracer{home: home, start: c.Dir, budget: new(4 * shell.MaxBytes)}
	t.trace(script)
	return t.accesses
}

func ofFileTool(c call.Call) []Access {
	a := Access{Part: c.Tool, Tree: c.Kind == call.Find || c.Kind == call.Grep}
	switch {
	case c.Kind.Writes():
		a.Op = Write
	case c.Kind == call.List || c.Kind == call.Find:
		a.Op = List
	}
	paths := c.Paths
	if len(paths) == 0 && (a.Tree || a.Op == List) {
		paths = []string{"."}
	}
	var accesses []Access
	for _, name := range paths {
		a.Operand = name
		if !path.IsAbs(name) {
			name = c.Dir + "/" + name
		}
		a.Path = path.Clean(name)
		accesses = append(accesses, a)
	}
	return accesses
}

// A tracer collects the accesses of a script, one command after another.
type tracer struct {
	home, start string
	budget      *int // see spend
	accesses    []Access

	script *shell.Script
	cmd    shell.Command
	dirs   []place // where cmd could run
	feed   feed
	links  []link
}

// A link is a symbolic link that the script itself makes, and so one that the
// file system cannot tell of yet.
type link struct {
	name string
	to   place
}

func (t *tracer) trace(script *shell.Script) {
	t.script = script
	seen := make(map[shell.Span]string)
	for _, t.cmd = range script.Commands {
		t.dirs = nil
		for _, dir := range t.cmd.Dirs {
			if len(dir.String()) > maxPath {
				dir = shell.Literal(Elsewhere)
			}
			t.dirs = append(t.dirs, t.locate(place{path: Elsewhere}, dir))
		}
		for _, r := range t.cmd.Redirects {
			// A group's redirection is repeated on each of its commands, and was
			// opened where the first of them ran.
			inherited := r.Span.Start < t.cmd.Span.Start || r.Span.End > t.cmd.Span.End
			if inherited && seen[r.Span] == r.Target.String() {
				continue
			}
			seen[r.Span] = r.Target.String()
			switch {
			case r.Writes():
				t.touch(Access{Op: Write}, r.Target)
			case r.Op == shell.Read:
				t.touch(Access{Op: Read}, r.Target)
			}
		}
		t.command()
		t.updateFeed()
	}
}

// touch records that the current command does a to each of words.
func (t *tracer) touch(a Access, words ...shell.Word) {
	for _, w := range words {
		a.Operand = t.script.Text(w.Span)
		a.NoFollow = (a.Op == Delete || a.Op == Move) && !namesDirectory(w)
		for _, p := range t.places(w) {
			t.record(a, p)
		}
	}
}

func (t *tracer) record(a Access, p place) {
	a.Path, a.Glob, a.Only, a.Tree = p.path, p.glob, p.only, a.Tree || p.tree
	a.Part = t.script.Text(t.cmd.Span)
	if isStream(a.Path) {
		return
	}
	t.accesses = append(t.accesses, a)
	for _, l := range t.links {
		if rest, ok := below(l.name, p.path); ok && (rest != "" || !a.NoFollow) {
			to := l.to.join(place{path: "." + rest, glob: p.glob})
			a.Path, a.Glob = to.path, to.glob
			t.accesses = append(t.accesses, a)
		}
	}
}

// chdir moves the current command, as the -C of git or tar does.
func (t *tracer) chdir(dirs ...shell.Word) {
	for _, dir := range dirs {
		t.dirs = t.places(dir)
		t.dirs = t.dirs[:min(len(t.dirs), maxDirs)]
	}
}

// maxDirs bounds the directories that a feed can move one command to.
const maxDirs = 64

// spend reports whether n more bytes of work are allowed on what a script can
// have repeated at no cost to itself: fed paths and inline code. Past the
// budget they are as unknown as any other run-time value.
func (t *tracer) spend(n int) bool {
	*t.budget -= n
	return *t.budget >= 0
}

// isStream reports whether name is a device that keeps nothing.
func isStream(name string) bool {
	return slices.Contains([]string{"/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty"}, name)
}
