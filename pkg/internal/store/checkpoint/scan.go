package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// ErrTooSlow reports that a scan could not even list the project in its time.
var ErrTooSlow = errors.New("listing the project's files takes longer than history.timeoutMs")

// ErrHome reports a project that is never scanned.
var ErrHome = errors.New("the project is a home directory or /, of which pmode takes no checkpoint")

// Scan is a checkpoint of the project.
type Scan struct {
	// Result compares it with the last one that was committed.
	Result
	// Unsure says that the record of that one was damaged, so the changes may be older.
	Unsure bool

	store *Store
	index *index
}

// Unscannable says why the project is never scanned, or returns nil.
func (s *Store) Unscannable() error {
	if s.Root == s.Home || s.Root == "/" {
		return ErrHome
	}
	return nil
}

// Scanned reports whether there is an earlier scan to compare with.
func (s *Store) Scanned() bool {
	_, err := os.Stat(s.indexPath())
	return err == nil
}

// Scan saves the files of the project that are new or have changed, until ctx ends. Of the
// targets, which are about to change, it also saves again those whose copies are missing or cut short.
func (s *Store) Scan(ctx context.Context, targets []Target) (*Scan, error) {
	if err := s.Unscannable(); err != nil {
		return nil, err
	}
	x, err := s.loadIndex()
	if err != nil {
		return nil, err
	}
	w := s.newWalk(ctx, x)
	w.objectDir = -1
	objects, err := openAt(unix.AT_FDCWD, s.objects()+"/.", unix.O_RDONLY|unix.O_DIRECTORY) // it may be a link
	if err == nil {
		defer objects.Close()
		w.objectDir = int(objects.Fd())
	}
	w.doubted = map[Path]bool{".": err != nil}
	for _, t := range targets {
		w.doubted[t.Path] = w.doubted[t.Path] || t.Tree || x.state(t.Path).Kind != Folder
	}
	w.start(s.Root, reach{Tree: true}, false)
	if err := w.listedProject(); err != nil {
		return nil, err
	}
	w.finish()
	w.keep(w.share())
	return &Scan{Result: w.conclude(), Unsure: x.damaged, store: s, index: x}, nil
}

func (w *walk) listedProject() error {
	root := w.index.entries["."]
	listed := root != nil && root.seen
	for _, f := range w.found {
		if f.Gap == NoTime {
			return ErrTooSlow
		}
		if f.path == "." {
			listed = f.Kind == Folder && f.Gap == NoGap
		}
	}
	if !listed {
		return fmt.Errorf("the project's folder %s is gone or cannot be read", w.Root)
	}
	return nil
}

// Commit makes this the scan that the next is compared with.
func (sc *Scan) Commit() error { return sc.store.saveIndex(sc.index, sc.updated) }

// Note tells the next scan of changes that are known already, so that it does not report them again.
func (s *Store) Note(changes []Change) error {
	var updated []*entry
	for _, c := range changes {
		// Whether a folder is entered is for the scan to say, so only a new one is noted.
		if !c.Path.Outside() && (c.Before.Kind != Folder || c.After.Kind != Folder) {
			updated = append(updated, &entry{path: c.Path, State: c.After, racy: true})
		}
	}
	return s.appendIndex(updated)
}

// Compact shortens the index, and returns its cost and the objects that the next scan relies on.
// Of those, the ones that are not among objects will be saved again.
func (s *Store) Compact(objects map[Sum]int64) (needed []Sum, cost int64, err error) {
	x, err := s.loadIndex()
	if err != nil {
		return nil, 0, err
	}
	outdated := x.stored > len(x.entries)
	for _, e := range x.entries {
		if e.hasContent() && e.Held() && objects[e.Sum] != Cost(e.Size) {
			e.racy, outdated = true, true
		}
	}
	data := x.encode()
	if outdated && !x.damaged {
		_ = Replace(s.indexPath(), data) // on a full disk, pruning matters more
	}
	return append(x.sums(), s.loadLastRefs().Refs), Cost(int64(len(data))), nil
}
