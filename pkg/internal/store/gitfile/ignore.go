package gitfile

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Ignores is the rules of gitignore(5) that apply in a folder. A nil *Ignores has none.
type Ignores struct {
	outer *Ignores // the weaker rules
	base  string   // the folder that patterns start from, with its final slash
	rules []ignoreRule
}

type ignoreRule struct {
	parts    []string // patterns for the names along the path
	anchored bool     // otherwise the one part is for a name at any depth
	literal  bool
	folders  bool // it matches only those
	negated  bool
}

// RepositoryIgnores returns the rules that the repository at root starts with. ConfigHome is
// the folder that holds git/ignore and git/config.
func RepositoryIgnores(root, home, configHome string) *Ignores {
	_, common := Dirs(root)
	global := configHome + "/git/ignore"
	for _, config := range []string{configHome + "/git/config", home + "/.gitconfig", common + "/config"} {
		global = cmp.Or(setting(config, "excludesfile"), global)
	}
	if rest, ok := strings.CutPrefix(global, "~/"); ok {
		global = filepath.Join(home, rest)
	}
	return (*Ignores)(nil).with(root, global).with(root, common+"/info/exclude")
}

// Enter adds the rules of a folder's own .gitignore. Like git, it follows no link to one.
func (ig *Ignores) Enter(dir string) *Ignores {
	file := filepath.Join(dir, IgnoreName)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ig
	}
	return ig.with(dir, file)
}

func (ig *Ignores) with(dir, file string) *Ignores {
	rules := parseIgnores(string(read(file, maxText)))
	if len(rules) == 0 {
		return ig
	}
	return &Ignores{ig, strings.TrimSuffix(dir, "/") + "/", rules}
}

func parseIgnores(content string) (rules []ignoreRule) {
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var r ignoreRule
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.folders = strings.CutSuffix(line, "/")
		r.anchored, r.literal = strings.Contains(line, "/"), !strings.ContainsAny(line, `*?[\`)
		r.parts = strings.Split(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "[!", "[^"), "/")
		if last := len(r.parts) - 1; r.anchored && r.parts[last] == "**" {
			r.parts = append(r.parts, "*") // a final ** matches what is inside, and not the folder itself
		}
		rules = append(rules, r)
	}
	return rules
}

// Match reports whether git ignores the absolute path, if it ignores none of the folders above.
func (ig *Ignores) Match(abs string, folder bool) bool {
	name := abs[strings.LastIndexByte(abs, '/')+1:]
	for set := ig; set != nil; set = set.outer {
		var names []string
		for _, r := range slices.Backward(set.rules) {
			var matches bool
			switch {
			case r.folders && !folder:
			case r.anchored:
				if names == nil {
					names = strings.Split(abs[len(set.base):], "/")
				}
				matches = matchNames(r.parts, names)
			case r.literal:
				matches = r.parts[0] == name
			default:
				matches = matchName(r.parts[0], name)
			}
			if matches {
				return !r.negated
			}
		}
	}
	return false
}

func matchName(pattern, name string) bool {
	if suffix, ok := strings.CutPrefix(pattern, "*"); ok && !strings.ContainsAny(suffix, `*?[\`) {
		return strings.HasSuffix(name, suffix)
	}
	ok, _ := path.Match(pattern, name) // git matches nothing with a malformed pattern either
	return ok
}

// matchNames matches a path, where the part ** stands for any number of folders.
func matchNames(parts, names []string) bool {
	p, n, star, skipped := 0, 0, -1, 0
	for n < len(names) {
		switch {
		case p < len(parts) && parts[p] == "**":
			star, skipped, p = p, n, p+1
		case p < len(parts) && matchName(parts[p], names[n]):
			p, n = p+1, n+1
		case star < 0:
			return false
		default:
			skipped++
			p, n = star+1, skipped
		}
	}
	return p == len(parts)
}
