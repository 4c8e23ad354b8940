package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
)

const lockTimeout = 5 * time.Second

// Store is the folder that holds all state:
//
//	sessions/KEY/session.json
//	sessions/KEY/lock                  held while any file of the session changes
//	sessions/KEY/conversations/ID.json
//	conversations/ID                   a link to its session's folder
//	claims/                            see [Store.Offer]
type Store struct{ Dir string }

// Ref says which state is meant.
type Ref struct {
	Root string // the project's root
	Name string // a named session, instead of the project's
	// Conversation, if it exists already, is found in the session where it began.
	Conversation string
}

// fileName keeps a name readable where it can, and distinct always.
func fileName(label string, identity ...string) string {
	label = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' {
			return r
		}
		return -1
	}, strings.ToLower(label))
	return cmp.Or(strings.TrimLeft(label[:min(len(label), 36)], "-"), "x") + "-" + Digest(identity...)[:16]
}

func (s Store) link(conversation string) string {
	return filepath.Join(s.Dir, "conversations", fileName(conversation, conversation))
}

// folder returns the folder of the session that ref means.
func (s Store) folder(ref Ref) string {
	key := fileName(filepath.Base(ref.Root), "root", ref.Root)
	if ref.Name != "" {
		key = fileName(ref.Name, "name", ref.Name)
	}
	if ref.Conversation != "" {
		if target, err := os.Readlink(s.link(ref.Conversation)); err == nil {
			key = filepath.Base(target)
		}
	}
	return filepath.Join(s.Dir, "sessions", key)
}

// Path returns the session's file, which need not exist yet.
func (s Store) Path(ref Ref) string { return sessionPath(s.folder(ref)) }

func sessionPath(folder string) string { return filepath.Join(folder, "session.json") }

func conversationPath(folder, id string) string {
	return filepath.Join(folder, "conversations", fileName(id, id)+".json")
}

// loaded is a state and the files that it came from.
type loaded struct {
	State
	session, conversation file
	filed                 gate.Tally // the counters in the conversation's file; see [Latest]
}

func load(folder string, ref Ref) (*loaded, error) {
	l := &loaded{session: file{path: sessionPath(folder)}}
	l.Root = ref.Root
	l.Session = Session{Version: version, Name: cmp.Or(ref.Name, ref.Root)}
	if err := l.session.load(&l.Session, &l.Session.Version); err != nil || ref.Conversation == "" {
		return l, err
	}
	c := &Conversation{Version: version, ID: ref.Conversation, Root: ref.Root}
	l.conversation.path = conversationPath(folder, c.ID)
	err := l.conversation.load(c, &c.Version)
	l.filed = c.Tally
	l.Session.Latest.refresh(c)
	l.Conversation, l.New, l.Root = c, l.conversation.data == nil, c.Root
	return l, err
}

// Read returns the state. It takes no lock and creates nothing.
func (s Store) Read(ref Ref) (*State, error) {
	l, err := load(s.folder(ref), ref)
	if err != nil {
		return nil, err
	}
	return &l.State, nil
}

// Update applies change to the state under the session's lock, and saves the
// result unless change fails.
func (s Store) Update(ctx context.Context, ref Ref, change func(*State) error) error {
	return s.update(ctx, s.folder(ref), ref, change)
}

func (s Store) update(ctx context.Context, folder string, ref Ref, change func(*State) error) error {
	return locked(ctx, folder, func() error {
		l, err := load(folder, ref)
		if err != nil {
			return err
		}
		if err := change(&l.State); err != nil {
			return err
		}
		if err := s.save(folder, l); err != nil {
			return unwritable(err)
		}
		return nil
	})
}

// save writes the session before the conversation, so that a kill in between
// leaves an approval spent and the clock ahead, never the reverse.
func (s Store) save(folder string, l *loaded) error {
	if l.Conversation == nil {
		return l.session.save(l.Session)
	}
	c, previous := *l.Conversation, l.Session.Latest
	l.Session.Latest = Latest{c.ID, c.Tally}
	if previous.ID == c.ID {
		c.Tally = l.filed
	} else if err := previous.handBack(folder); err != nil {
		return err
	}
	if l.New {
		if err := s.attach(folder, l); err != nil {
			return err
		}
	}
	if err := l.session.save(l.Session); err != nil {
		return err
	}
	return l.conversation.save(c)
}

// attach makes room for a new conversation, and lets it be found by its id alone.
func (s Store) attach(folder string, l *loaded) error {
	if l.Session.Started++; l.Session.Started%pruneEvery == 0 {
		s.prune(folder)
	}
	link := s.link(l.Conversation.ID)
	for _, path := range []string{link, l.conversation.path} {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
	}
	err := os.Symlink(filepath.Join("..", "sessions", filepath.Base(folder)), link)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	return err
}

func locked(ctx context.Context, folder string, do func() error) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return unwritable(err)
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	ok, err := lock.TryLock()
	if !ok && err == nil {
		ctx, cancel := context.WithTimeout(ctx, lockTimeout)
		defer cancel()
		if _, err = lock.TryLockContext(ctx, 2*time.Millisecond); err != nil && ctx.Err() != nil {
			return fmt.Errorf("timed out waiting for the lock %s: end the stuck process that holds it, and try again", lock.Path())
		}
	}
	if err != nil {
		return unwritable(err)
	}
	return errors.Join(do(), lock.Unlock())
}

// Writable checks, without writing, that the store could be saved to.
func (s Store) Writable() error {
	dir := s.Dir
	for {
		err := unix.Access(dir, unix.W_OK)
		switch {
		case err == nil:
			return nil
		case !errors.Is(err, os.ErrNotExist):
			return unwritable(fmt.Errorf("%s: %w", dir, err))
		}
		dir = filepath.Dir(dir)
	}
}

func unwritable(err error) error {
	return fmt.Errorf("cannot save pmode's state (%w): free some space, or point XDG_STATE_HOME at a writable folder", err)
}
