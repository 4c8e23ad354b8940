package effect

import (
	"path"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// A place is a path or a pattern, with the parts of an [Access] that say where.
type place struct {
	path       string
	glob, tree bool
	only       []string
}

// places returns what w could name for the current command.
func (t *tracer) places(w shell.Word) []place {
	switch {
	case w.Pipe || w.Is("") || w.Is("-") || len(w.String()) > maxPath || strings.Contains(w.Text, "://"):
		return nil
	case t.isFed(w):
		return t.fed()
	case w.Root != shell.NoRoot || path.IsAbs(w.Text) || startsUnknown(w):
		return []place{t.locate(place{}, w)}
	}
	places := make([]place, len(t.dirs))
	for i, dir := range t.dirs {
		places[i] = t.locate(dir, w)
	}
	return places
}

// maxPath is PATH_MAX on Linux. A longer word names no file.
const maxPath = 4096

func startsUnknown(w shell.Word) bool { return w.Dynamic && strings.HasPrefix(w.String(), placeholder) }

// locate returns the place that w names from dir.
func (t *tracer) locate(dir place, w shell.Word) place {
	name := spelled(w)
	switch {
	case startsUnknown(w):
		dir, name.path = t.usually(t.script.Text(w.Span)), "./"+strings.TrimPrefix(name.path, Unknown)
	case w.Root == shell.Home:
		return t.homeOf(w.User).concat(name)
	case w.Root == shell.Start:
		return place{path: t.start}.concat(name)
	case path.IsAbs(name.path):
		dir = place{path: "/"}
		// In /home/$USER, the unknown part is all but certainly this user.
		if rest, ok := below(path.Dir(t.home)+"/"+Unknown, name.path); ok {
			dir, name.path = place{path: t.home}, rest
		}
	}
	return dir.join(name)
}

// usually returns the directory that the variable at the start of a word holds
// on most machines, or else [Elsewhere].
func (t *tracer) usually(word string) place {
	variable, _, _ := strings.Cut(strings.NewReplacer(`"`, "", "${HOME}", "~", "$HOME", "~").Replace(word), "}")
	if name, braced := strings.CutPrefix(variable, "${"); braced {
		variable = strings.TrimSuffix(name, "%/")
	} else {
		variable, _, _ = strings.Cut(strings.TrimPrefix(variable, "$"), "/")
	}
	name, fallback, _ := strings.Cut(variable, ":-")
	dir, known := below("~", fallback)
	switch name {
	case "HOME", "ZDOTDIR":
		dir, known = "", true
	case "XDG_CONFIG_HOME":
		dir, known = ".config", true
	case "XDG_STATE_HOME":
		dir, known = ".local/state", true
	}
	if !known || strings.Contains(t.script.Source, name+"=") {
		return place{path: Elsewhere}
	}
	return place{path: t.home}.join(place{path: dir})
}

// spelled returns what follows the root of w.
func spelled(w shell.Word) place {
	switch {
	case w.Dynamic:
		name := w.String()
		if w.Root != shell.NoRoot {
			name = strings.TrimPrefix(strings.TrimPrefix(name, "$HOME"), "$PWD")
		}
		return place{path: strings.ReplaceAll(name, placeholder, Unknown), glob: true}
	case w.Glob:
		return place{path: w.Pattern, glob: true}
	}
	return place{path: w.Text}
}

func (t *tracer) homeOf(user string) place {
	switch {
	case user == "" || user == path.Base(t.home):
		return place{path: t.home}
	case user == "root":
		return place{path: "/root"}
	}
	return place{path: "/home/" + user}
}

// join returns the place that the relative name reaches from p.
func (p place) join(name place) place {
	name.path = "/" + name.path
	return p.concat(name)
}

func (p place) concat(more place) place {
	// No number of ".." leads from an unknown directory to a known one.
	start := ""
	if rest, ok := below(Elsewhere, p.path); ok {
		start, p.path = Elsewhere, rest
	}
	joined := place{path: p.path + more.path, glob: p.glob || more.glob}
	if joined.glob {
		joined.path = p.pattern() + more.pattern()
	}
	joined.path = path.Clean(start + path.Clean("/"+joined.path))
	joined.glob = joined.glob && strings.ContainsAny(joined.path, `*?[\`)
	return joined
}

func (p place) pattern() string {
	if p.glob || !strings.ContainsAny(p.path, `*?[\`) {
		return p.path
	}
	return strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `\`, `\\`).Replace(p.path)
}

// below returns what follows dir in name, if name is dir or lies below it.
func below(dir, name string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(name, dir)
	return rest, ok && (rest == "" || rest[0] == '/')
}

// namesDirectory reports whether w ends in a way that only a directory can.
func namesDirectory(w shell.Word) bool {
	name := "/" + w.String()
	return w.Root != shell.NoRoot && w.Text == "" && w.Pattern == "" ||
		strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.") || strings.HasSuffix(name, "/..")
}
