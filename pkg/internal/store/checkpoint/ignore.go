package checkpoint

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	gitDir        = ".git"
	gitIgnore     = ".gitignore"
	maxIgnoreSize = 1 << 20
)

// isDependencyName reports whether an ignored folder of this name holds only what a package
// manager or a build makes again.
func isDependencyName(name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", "vendor", "deps", "Pods", "elm-stuff",
		".venv", "venv", ".tox", ".nox", ".eggs", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache",
		"build", "_build", ".build", "dist", "dist-newstyle", "out", "target", "bin", "obj", "DerivedData", "zig-out",
		".next", ".nuxt", ".output", ".svelte-kit", ".angular", ".astro", ".docusaurus", "storybook-static", "_site",
		".cache", ".turbo", ".parcel-cache", ".vite", ".gradle", ".dart_tool", ".stack-work", ".zig-cache",
		"coverage", "htmlcov", ".nyc_output":
		return true
	}
	return strings.HasSuffix(name, ".egg-info") || strings.HasPrefix(name, "cmake-build-")
}

// ignores is the rules of gitignore(5) that apply in a folder. A nil *ignores has none.
type ignores struct {
	outer *ignores // the weaker rules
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

// with adds the rules in file, for the folder dir. A file that cannot be read ignores nothing.
func (outer *ignores) with(dir, file string) *ignores {
	content, _ := readFile(file, maxIgnoreSize)
	rules := parseIgnores(string(content))
	if len(rules) == 0 {
		return outer
	}
	return &ignores{outer, strings.TrimSuffix(dir, "/") + "/", rules}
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

// match reports whether git ignores the absolute path, if it ignores none of the folders above.
func (outer *ignores) match(abs string, folder bool) bool {
	name := abs[strings.LastIndexByte(abs, '/')+1:]
	for set := outer; set != nil; set = set.outer {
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

// repositoryIgnores returns the rules that the repository at root starts with.
func (s *Store) repositoryIgnores(root string) *ignores {
	_, common := gitDirs(root)
	global := filepath.Join(s.ConfigHome, "git", "ignore")
	for _, config := range []string{
		filepath.Join(s.ConfigHome, "git", "config"), filepath.Join(s.Home, ".gitconfig"), filepath.Join(common, "config"),
	} {
		global = cmp.Or(gitSetting(config, "excludesfile"), global)
	}
	if rest, ok := strings.CutPrefix(global, "~/"); ok {
		global = filepath.Join(s.Home, rest)
	}
	global, _ = filepath.EvalSymlinks(global) // dotfiles are often links
	return (*ignores)(nil).with(root, global).with(root, filepath.Join(common, "info", "exclude"))
}

// gitSetting returns the last value of a key in a git config file, whatever its section.
func gitSetting(file, key string) (value string) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(file) // unreadable, it sets nothing
	for line := range strings.Lines(string(content)) {
		if k, v, ok := strings.Cut(line, "="); ok && strings.EqualFold(strings.TrimSpace(k), key) {
			value = strings.Trim(v, " \t\r\n\"")
		}
	}
	return value
}

// gitDirs returns the git directory of the work tree at root, and the one that it shares with its siblings.
func gitDirs(root string) (own, common string) {
	follow := func(from, file, prefix string) string {
		content, _ := readFile(file, 4096) // then there is nothing to follow
		target, ok := strings.CutPrefix(strings.TrimSpace(string(content)), prefix)
		switch {
		case !ok || target == "":
			return ""
		case filepath.IsAbs(target):
			return target
		}
		return filepath.Join(from, target)
	}
	own = filepath.Join(root, gitDir)
	own = cmp.Or(follow(root, own, "gitdir: "), own)
	return own, cmp.Or(follow(own, filepath.Join(own, "commondir"), ""), own)
}
