package session

import (
	"os"
	"path/filepath"
	"strings"
)

// ProjectRoot returns the root of the git work tree around dir, or else dir.
// Symlinks are resolved, so that every way into a project finds the same session.
func ProjectRoot(dir string) string {
	dir = Resolve(dir)
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// Repository returns the git directory that the work tree at root shares with its
// siblings. For a directory outside git, it is merely a name of its own.
func Repository(root string) string {
	dir := filepath.Join(root, ".git")
	if info, err := os.Lstat(dir); err != nil || !info.Mode().IsRegular() {
		return dir
	}
	link, _ := os.ReadFile(dir) // unreadable, it names no other directory
	target, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	if !ok {
		return dir
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(root, target)
	}
	// A linked work tree's own directory is REPOSITORY/worktrees/NAME.
	if parent := filepath.Dir(target); filepath.Base(parent) == "worktrees" {
		target = filepath.Dir(parent)
	}
	return Resolve(target)
}

// Resolve follows the symlinks in an absolute path as the kernel would on creating
// it: the path need not exist, and a dangling link leads to its target.
func Resolve(path string) string {
	const maxLinks = 40 // the kernel gives up here too
	resolved, rest := "/", path
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		if name == "" || links == maxLinks {
			resolved = next
			continue
		}
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		links, rest = links+1, target+"/"+rest
	}
	return resolved
}
