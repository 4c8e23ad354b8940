// Package checkpoint keeps copies of files, notices how they change, and puts
// them back.
//
// A [Store] holds each version of a file once, named by its hash. [Store.Scan]
// compares the project with what it was at the last scan, and a [Watch] does the
// same for a few paths, wherever they are. Both report [Change]s, which are all
// that [Store.Plan] and [Store.Apply] need to go back or forth.
//
// It reads files as they are on disk and never asks git for them, so git's
// filters play no part, and neither git nor the repository has to exist. Only
// [Store.ScanRefs] and [Store.RefCommands] start git, to follow what is not a file.
//
// Nothing here locks: the caller lets one process at a time change a store.
package checkpoint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Store is the checkpoints of one project.
type Store struct {
	// Dir holds objects/HASH, the index of the last scan, and what git had then.
	Dir string
	// Root is the project, Home the user's home directory, and State pmode's own
	// folder, all with their links resolved. The last two are never entered.
	Root, Home, State string
	// ConfigHome is the folder that holds git/ignore and git/config.
	ConfigHome string

	MaxSize int64 // of the store
	MaxFile int64
	// Used is the store's size. The caller remembers it, and saving adds to it.
	Used int64
	// Dry makes the store only work out what it could save.
	Dry bool

	mu      sync.Mutex
	free    *int64 // what may still be taken of the disk, once that is known
	urgent  bool   // what is saved is about to be overwritten: it may take the last of the disk
	writing [256]sync.Mutex
}

// Change is a path's way from one state to another.
type Change struct {
	Path   Path  `json:"path"`
	Before State `json:"before,omitzero"`
	After  State `json:"after,omitzero"`
}

// Reverse returns the change that takes c back.
func (c Change) Reverse() Change { return Change{c.Path, c.After, c.Before} }

func sortByPath(changes []Change) {
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
}

// Name returns the [Path] for an absolute one.
func (s *Store) Name(abs string) Path {
	if abs == s.Root {
		return "."
	}
	if rest, ok := strings.CutPrefix(abs, s.Root); ok && rest[0] == '/' {
		return Path(rest[1:])
	}
	return Path(abs)
}

// Abs returns where p is now.
func (s *Store) Abs(p Path) string {
	if p.Outside() {
		return string(p)
	}
	return filepath.Join(s.Root, string(p))
}
