// Package project finds the project around a directory, and its relatives.
//
// A project is a git work tree, or else just the directory. This package reads git's
// files and never runs git, because it is asked before every tool call.
package project

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Root returns the root of the git work tree around dir, or else dir. Symlinks are
// resolved. Like git, it does not look in or above a folder of GIT_CEILING_DIRECTORIES.
func Root(dir string) string {
	dir = Resolve(dir)
	for at := range Upward(dir) {
		if isWorkTree(at) {
			return at
		}
		if isCeiling(filepath.Dir(at)) {
			break
		}
	}
	return dir
}

func isCeiling(dir string) bool {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES")), func(ceiling string) bool {
		return filepath.IsAbs(ceiling) && Resolve(ceiling) == dir
	})
}

// Upward yields a clean, absolute dir and then each folder above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// Holds reports whether path is dir or lies below it. Both are clean and absolute.
func Holds(dir, path string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

// IsDir reports whether path is a folder, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isWorkTree reports whether dir has a .git that counts. Sandboxes leave empty ones
// behind, and in a shared folder such as /tmp anybody could make a real one.
func isWorkTree(dir string) bool {
	var git, folder syscall.Stat_t
	err := syscall.Lstat(filepath.Join(dir, ".git", "HEAD"), &git)
	if errors.Is(err, syscall.ENOTDIR) && linkedGitDir(dir) != "" {
		err = syscall.Lstat(filepath.Join(dir, ".git"), &git)
	}
	if err != nil {
		return false
	}
	const sharedFolder = syscall.S_ISVTX | 0o002
	return git.Uid == 0 || int(git.Uid) == os.Geteuid() ||
		syscall.Stat(dir, &folder) == nil && folder.Mode&sharedFolder != sharedFolder
}

// linkedGitDir returns the directory that root's .git names, if that is a file.
func linkedGitDir(root string) string {
	target, ok := strings.CutPrefix(strings.TrimSpace(readSmall(filepath.Join(root, ".git"))), "gitdir: ")
	if !ok {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(root, target)
	}
	return target
}

// readSmall returns the content of one of git's small files, or "" if there is none.
func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	data, _ := os.ReadFile(path) // unreadable, it says nothing
	return string(data)
}

// Repository returns the git directory that the work tree at root shares with its
// siblings. For a directory outside git, it is merely a name of its own.
func Repository(root string) string {
	target := linkedGitDir(root)
	if target == "" {
		return filepath.Join(root, ".git")
	}
	// A linked work tree's own directory is REPOSITORY/worktrees/NAME.
	if parent := filepath.Dir(target); filepath.Base(parent) == "worktrees" {
		target = filepath.Dir(parent)
	}
	return Resolve(target)
}

// Superprojects returns the roots of the projects that have the one at root as a
// submodule, at any depth, nearest first.
func Superprojects(root string) []string {
	var found []string
	for at := range Upward(filepath.Dir(root)) {
		if hasSubmodule(at, root) {
			found, root = append(found, at), at
		}
	}
	return found
}

func hasSubmodule(super, root string) bool {
	for line := range strings.Lines(readSmall(filepath.Join(super, ".gitmodules"))) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "path" && filepath.Join(super, strings.Trim(value, " \t\r\n\"")) == root {
			return isWorkTree(super)
		}
	}
	return false
}

// Shares reports whether config that is edited in the project at root can reach the
// one at other: a work tree of the same repository, or a submodule of one.
func Shares(root, other string) bool {
	repository := Repository(root)
	return slices.ContainsFunc(append(Superprojects(other), other), func(dir string) bool {
		return Repository(dir) == repository
	})
}
