// Package gitfile tells what git ignores and tracks, from git's own files. It never starts git,
// which takes as long as a whole checkpoint, and may not be installed.
//
// A file that is missing or cannot be read counts as empty. All paths are absolute.
package gitfile

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// The names that git gives a meaning to in a work tree.
const (
	DirName    = ".git"
	IgnoreName = ".gitignore"
)

const maxText = 1 << 20

// Dirs returns the git directory of the work tree at root, and the one that it shares with its siblings.
func Dirs(root string) (own, common string) {
	follow := func(from, file, prefix string) string {
		target, ok := strings.CutPrefix(strings.TrimSpace(string(read(file, maxText))), prefix)
		switch {
		case !ok || target == "":
			return ""
		case filepath.IsAbs(target):
			return target
		}
		return filepath.Join(from, target)
	}
	own = filepath.Join(root, DirName)
	own = cmp.Or(follow(root, own, "gitdir: "), own)
	return own, cmp.Or(follow(own, filepath.Join(own, "commondir"), ""), own)
}

// setting returns the last value of a key in a config file, whatever its section.
func setting(file, key string) (value string) {
	for line := range strings.Lines(string(read(file, maxText))) {
		if k, v, ok := strings.Cut(line, "="); ok && strings.EqualFold(strings.TrimSpace(k), key) {
			value = strings.Trim(v, " \t\r\n\"")
		}
	}
	return value
}

// read returns the content of a regular file that has at most limit bytes, or nothing.
func read(file string, limit int64) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	data, _ := os.ReadFile(file)
	return data
}
