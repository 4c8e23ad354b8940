package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// maxLinks bounds how many of the links that a script makes are remembered.
const maxLinks = 16

// copy follows cp, mv, ln, install, scp and rsync: source is what they do to all
// operands but the last, which is the new name or the directory that gets them.
func (t *tracer) copy(name string, args Args, source Access) {
	sources, targets := args.Operands, args.Values("-t --target-directory")
	remote := name == "rsync" || name == "scp"
	isDir := len(targets) > 0
	switch n := len(sources); {
	case name == "install" && args.Has("-d --directory"):
		t.touch(Access{Op: MakeDir}, sources...)
		return
	case isDir:
	case n == 1 && name == "ln":
		targets, isDir = []shell.Word{shell.Literal(".")}, true
	case n > 1:
		sources, targets = sources[:n-1], sources[n-1:]
		isDir = n > 2 || namesDirectory(targets[0])
	}
	if args.Has("--remove-source-files") && source.Op == Read && !args.Has(lookup(programs, name).inert) {
		source.Op = Move
	}
	for _, w := range sources {
		if !remote || !isRemote(w) {
			t.touch(source, w)
		}
	}
	if len(targets) == 0 || remote && isRemote(targets[0]) || name == "rsync" && args.Has(lookup(programs, name).inert) {
		return
	}
	target := targets[0]
	write := Access{Op: Write, Tree: source.Tree || name == "ln", Adds: true, Operand: t.script.Text(target.Span)}
	for _, w := range sources {
		// These copy what a directory holds, not the directory.
		merges := strings.HasSuffix("/"+w.String(), "/.") || name == "rsync" && namesDirectory(w) || args.Has("-T --no-target-directory")
		for _, to := range t.places(target) {
			made := to
			if !merges {
				made = to.join(t.baseName(w))
				if !isDir {
					// The target may be the new name, but what is kept in the home directory is there already.
					renamed := write
					renamed.Tree = write.Tree && (name == "ln" || path.Dir(to.path) != t.home)
					renamed.Adds = renamed.Tree
					t.record(renamed, to)
				}
			}
			t.record(write, made)
			if name == "rsync" && slices.ContainsFunc(args.Flags, isDeleteFlag) {
				t.record(Access{Op: Move, Tree: true}, made)
			}
		}
		if name == "ln" {
			t.link(w, target, isDir)
		}
	}
}

func isDeleteFlag(f shell.Arg) bool { return strings.HasPrefix(f.Name, "--del") }

// isRemote reports whether w is host:path.
func isRemote(w shell.Word) bool {
	host, _, ok := strings.Cut(w.String(), ":")
	return ok && !strings.Contains(host, "/")
}

// baseName returns the name that a copy of w gets in another directory.
func (t *tracer) baseName(w shell.Word) place {
	name := spelled(w)
	if w.Root != shell.NoRoot {
		name = t.locate(place{}, w)
	}
	if _, file, ok := strings.Cut(name.path, ":"); ok && isRemote(w) {
		name.path = file
	}
	if name.path = path.Base(name.path); name.path == ".." || t.isFed(w) {
		return place{path: Unknown, glob: true}
	}
	return name
}

// link remembers that name, or an entry of that directory, now leads to source.
func (t *tracer) link(source, name shell.Word, isDir bool) {
	for _, p := range t.places(name) {
		if isDir {
			p = p.join(t.baseName(source))
		}
		if len(t.links) < maxLinks {
			t.links = append(t.links, link{p.path, t.locate(place{path: path.Dir(p.path)}, source)})
		}
	}
}

// withDash gives tar's first argument the dash that it may leave out.
func withDash(name string, words []shell.Word) []shell.Word {
	if !strings.HasSuffix(name, "tar") || len(words) == 0 || !words[0].IsLiteral() || words[0].Dash {
		return words
	}
	// In this form f takes the next word wherever it stands among the letters.
	letters, hasFile := strings.ReplaceAll(words[0].Text, "f", ""), strings.Contains(words[0].Text, "f")
	if hasFile {
		letters += "f"
	}
	return append([]shell.Word{shell.Literal("-" + letters)}, words[1:]...)
}

func (t *tracer) tar(args Args) {
	archive, members := Access{Op: Read}, Access{Op: Read, Tree: true}
	adds := args.Has("-c -r -u --create --append --update")
	if adds {
		archive.Op = Write
	}
	t.touch(archive, args.Values("-f --file")...)
	t.chdir(args.Values("-C --directory")...)
	switch {
	case adds:
		if args.Has("--remove-files") {
			members.Op = Delete
		}
		t.touch(members, args.Operands...)
	case args.Has("-x --extract --get") && !args.Has("-O --to-stdout"):
		t.extract(args.Operands)
	}
}

func (t *tracer) unzip(args Args) {
	t.touch(Access{Op: Read}, args.Operands[:min(1, len(args.Operands))]...)
	if !args.Has(lookup(programs, "unzip").inert) {
		t.chdir(args.Values("-d")...)
		t.extract(args.from(1))
	}
}

// extract records the unpacking of the named members of an archive, or of all.
func (t *tracer) extract(members []shell.Word) {
	if len(members) == 0 {
		members = []shell.Word{shell.Literal(".")}
	}
	t.touch(Access{Op: Write, Tree: true, Adds: true}, members...)
}

// download follows the files that curl and wget send, and those they name after an address.
func (t *tracer) download(name string, args Args) {
	for _, body := range args.Values(curlBodies) {
		if i := strings.IndexByte(body.Text, '@'); i == 0 || i > 0 && body.Text[i-1] == '=' {
			t.touch(Access{Op: Read}, body.From(i+1))
		}
	}
	for _, w := range args.Operands {
		if strings.HasPrefix(w.Text, "file://") {
			t.touch(Access{Op: Read}, w.From(len("file://")))
		}
	}
	named := !args.Has("-O --output-document --spider")
	if name == "curl" {
		named = args.Has("-O --remote-name --remote-name-all")
		t.chdir(args.Values("--output-dir")...)
		t.touch(Access{Op: Write}, args.Values("-o --output")...)
	} else {
		t.chdir(args.Values("-P --directory-prefix")...)
	}
	if !named {
		return
	}
	for _, w := range args.Operands {
		for _, dir := range t.dirs {
			t.record(Access{Op: Write}, dir.join(t.baseName(w)))
		}
	}
}

func (t *tracer) dd(args Args) {
	for _, w := range args.Operands {
		switch {
		case strings.HasPrefix(w.Text, "if="):
			t.touch(Access{Op: Read}, withHome(w.From(len("if="))))
		case strings.HasPrefix(w.Text, "of="):
			t.touch(Access{Op: Write}, withHome(w.From(len("of="))))
		}
	}
}

// withHome expands a leading tilde that something other than the usual rule would.
func withHome(w shell.Word) shell.Word {
	if rest, ok := below("~", w.Text); ok && w.IsLiteral() {
		return shell.Word{Span: w.Span, Root: shell.Home, Text: rest}
	}
	return w
}

// chmod tells a mode such as -x from a flag.
func (t *tracer) chmod(words []shell.Word, args Args, a Access) {
	paths := args.Operands
	i := slices.IndexFunc(words, func(w shell.Word) bool {
		return len(w.Text) > 1 && w.Text[0] == '-' && strings.Trim(w.Text[1:], "rwxXst") == ""
	})
	switch {
	case i >= 0:
		a.Mode = words[i].Text
	case !args.Has("--reference"):
		a.Mode, paths = args.Operand(0), args.from(1)
	}
	t.touch(a, paths...)
}
