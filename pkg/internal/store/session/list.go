package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A session keeps its most recently active conversations. Trimming needs a scan,
// so it is done only now and then, as a conversation starts.
const (
	keepConversations = 1000
	pruneEvery        = 100
)

// Entry is a session or conversation found on disk.
type Entry struct {
	Path   string
	Active time.Time // when it last changed
	State  *State    // nil if Err is set
	Err    error
}

// scan finds the state files that path makes of the items in dir, most recently
// active first.
func scan(dir string, path func(name string) string) []Entry {
	names, _ := os.ReadDir(dir) // a missing folder holds nothing
	var entries []Entry
	for _, name := range names {
		p := path(filepath.Join(dir, name.Name()))
		if info, err := os.Stat(p); err == nil && strings.HasSuffix(p, ".json") {
			entries = append(entries, Entry{Path: p, Active: info.ModTime()})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Active.Compare(a.Active) })
	return entries
}

func scanConversations(folder string) []Entry {
	return scan(filepath.Join(folder, "conversations"), filepath.Clean)
}

// Sessions returns every session, most recently active first.
func (s Store) Sessions() []Entry {
	entries := scan(filepath.Join(s.Dir, "sessions"), sessionPath)
	for i := range entries {
		e := &entries[i]
		var l *loaded
		if l, e.Err = load(filepath.Dir(e.Path), Ref{}); e.Err == nil {
			e.State = &l.State
		}
	}
	return entries
}

// Conversations returns those of the session whose file is at path, most recently
// active first.
func Conversations(path string, session Session) []Entry {
	entries := scanConversations(filepath.Dir(path))
	for i := range entries {
		e, c := &entries[i], new(Conversation)
		if e.Err = (&file{path: e.Path}).load(c, &c.Version); e.Err == nil {
			session.Latest.refresh(c)
			e.State = &State{Session: session, Conversation: c, Root: c.Root}
		}
	}
	return entries
}

// ReloadAll outdates the pinned config of every conversation in every session
// that can be read.
func (s Store) ReloadAll(ctx context.Context) error {
	var errs []error
	for _, e := range s.Sessions() {
		if e.Err == nil {
			errs = append(errs, s.update(ctx, filepath.Dir(e.Path), Ref{}, func(st *State) error {
				st.Reload()
				return nil
			}))
		}
	}
	return errors.Join(errs...)
}

func (s Store) prune(folder string) {
	entries := scanConversations(folder)
	for _, e := range entries[min(len(entries), keepConversations):] {
		_ = s.forget(e.Path) // the next pruning tries again
	}
}

// forget removes a conversation's file and its link.
func (s Store) forget(path string) error {
	link := filepath.Join(s.Dir, "conversations", strings.TrimSuffix(filepath.Base(path), ".json"))
	return errors.Join(remove(link), remove(path))
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Reset forgets a session and its conversations. Files that cannot be read may
// hold something of value, so they are set aside, and their new paths returned.
func (s Store) Reset(ctx context.Context, ref Ref) (kept []string, err error) {
	folder := s.folder(ref)
	setAside := func(path string) error {
		kept = append(kept, path+".bak")
		return os.Rename(path, path+".bak")
	}
	err = locked(ctx, folder, func() error {
		var errs []error
		path := sessionPath(folder)
		for _, e := range Conversations(path, Session{}) {
			if e.Err != nil {
				errs = append(errs, setAside(e.Path))
			}
			errs = append(errs, s.forget(e.Path))
		}
		if _, err := load(folder, Ref{}); err != nil {
			errs = append(errs, setAside(path))
		}
		return errors.Join(append(errs, remove(path))...)
	})
	return kept, err
}
