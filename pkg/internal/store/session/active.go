package session

import (
	"os"
	"time"
)

// ActiveSince reports whether the project's own session has counted a call, or changed, since then.
func (s Store) ActiveSince(root string, since time.Time) bool {
	return changedSince(s.Path(Ref{Root: root}), since)
}

// ProjectsSince returns the projects of a named session's conversations that have been active since then.
func (s Store) ProjectsSince(name string, since time.Time) (roots []string) {
	for _, e := range scanConversations(s.sessionDir(namedKey(name))) {
		var c Conversation
		if changedSince(e.Path, since) && (&file{path: e.Path}).load(&c, &c.Version) == nil && c.Root != "" {
			roots = append(roots, c.Root)
		}
	}
	return roots
}

func changedSince(path string, since time.Time) bool {
	for _, name := range []string{path + readsSuffix, path} {
		if info, err := os.Stat(name); err == nil && info.ModTime().After(since) {
			return true
		}
	}
	return false
}
