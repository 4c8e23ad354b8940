package checkpoint

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Path names a file: from the project's root, which may move, or else absolutely.
type Path string

// Outside reports whether p lies outside the project.
func (p Path) Outside() bool { return strings.HasPrefix(string(p), "/") }

// Holds reports whether other is p or lies below it.
func (p Path) Holds(other Path) bool {
	if p == "." || p == "/" {
		return p.Outside() == other.Outside()
	}
	rest, ok := strings.CutPrefix(string(other), string(p))
	return ok && (rest == "" || rest[0] == '/')
}

// Parents yields the folders above p, nearest first, without the project's root or "/".
func (p Path) Parents() iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for end := strings.LastIndexByte(string(p), '/'); end > 0 && yield(p[:end]); {
			end = strings.LastIndexByte(string(p[:end]), '/')
		}
	}
}

// InGit reports whether p is part of a repository's own folder.
func (p Path) InGit() bool { return strings.Contains("/"+string(p)+"/", "/.git/") }

// MarshalText quotes a name that is not UTF-8, which JSON would otherwise alter.
func (p Path) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(p)) || strings.HasPrefix(string(p), `"`) {
		return strconv.AppendQuote(nil, string(p)), nil
	}
	return []byte(p), nil
}

// UnmarshalText refuses a name that could lead anywhere but where it seems to.
func (p *Path) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	if *p = Path(name); err != nil || name != path.Clean(name) || Path("..").Holds(*p) {
		return fmt.Errorf("%q is not a clean path", text)
	}
	return nil
}

// firstOfEach drops the items whose path an earlier one has.
func firstOfEach[T any](items []T, pathOf func(T) Path) []T {
	met := make(map[Path]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeat := met[pathOf(item)]
		met[pathOf(item)] = true
		return repeat
	})
}
