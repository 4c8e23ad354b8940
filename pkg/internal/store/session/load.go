package session

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
)

// stored is where a state came from.
type stored struct {
	folder                string
	session, conversation file
	filed                 gate.Tally // the counters in the conversation's file; see [Latest]
	site                  site       // zero if the conversation knew where its project is
	left                  string     // the conversation's file in a session that it is leaving
}

func (s Store) load(folder string, ref Ref) (*State, error) {
	st := &State{Root: ref.Root, Dir: ref.Dir}
	if err := st.loadSession(folder, cmp.Or(ref.Name, ref.Root)); err != nil {
		return nil, err
	}
	if ref.Conversation != "" {
		if err := st.loadConversation(ref); err != nil {
			return nil, err
		}
	}
	if st.New {
		// A link may have outlived its conversation.
		if own := s.ownFolder(ref); own != folder {
			return s.load(own, ref)
		}
	}
	if st.Conversation == nil || st.New {
		st.settleAt(s.site(ref.Root), ref)
	} else if err := s.follow(st, ref); err != nil {
		return nil, err
	}
	st.ProjectDir = s.projectDir(st.stored.site.key)
	if c := st.Conversation; c != nil {
		st.Root, st.Dir, st.ProjectDir = c.Root, c.Dir, s.projectDir(c.Project)
	}
	if st.named(ref) {
		return st, nil
	}
	var err error
	st.Neighbour, err = s.neighbour(st, ref)
	return st, err
}

// loadSession reads the session in folder, or else starts one with the name.
func (s *State) loadSession(folder, name string) error {
	s.Session, s.stored.folder, s.stored.session = Session{Version: version, Name: name}, folder, file{path: sessionPath(folder)}
	f := &s.stored.session
	err := f.load(&s.Session, &s.Session.Version)
	s.Session.Tally = plus(s.Session.Tally, f.countReads())
	if f.blanked() {
		s.Reload() // one may have been lost
	}
	return err
}

func (s *State) loadConversation(ref Ref) error {
	c := &Conversation{Version: version, ID: ref.Conversation, Root: ref.Root, Dir: ref.Dir}
	s.stored.conversation = file{path: conversationPath(s.stored.folder, c.ID)}
	return s.readConversation(c)
}

func (s *State) readConversation(c *Conversation) error {
	f := &s.stored.conversation
	err := f.load(c, &c.Version)
	s.stored.filed = c.Tally
	s.Session.Latest.refresh(c)
	c.Tally = plus(c.Tally, f.countReads())
	s.Conversation, s.New = c, f.data == nil
	return err
}

func plus(t gate.Tally, checked int) gate.Tally {
	t.Checked += checked
	return t
}

// toFile returns what the state's files are to hold. The conversation may be nil.
func (s *State) toFile() (Session, *Conversation) {
	session := s.Session
	session.Tally = plus(session.Tally, -s.stored.session.reads)
	if s.Conversation == nil {
		return session, nil
	}
	c := *s.Conversation
	c.Tally = plus(c.Tally, -s.stored.conversation.reads)
	if session.Latest.ID == c.ID {
		session.Latest.Tally, c.Tally = c.Tally, s.stored.filed
	} else if !reflect.DeepEqual(c.Tally, s.stored.filed) {
		session.Latest = Latest{c.ID, c.Tally}
	}
	return session, &c
}

func (s *State) changed() bool {
	session, c := s.toFile()
	return !s.stored.session.holds(session) || c != nil && !s.stored.conversation.holds(c)
}

// save writes the state. The caller holds the lock.
func (s Store) save(st *State) error {
	if st.stored.session.data == nil {
		defer s.pruneProjects()
	}
	if err := s.write(st); err != nil {
		return unwritable(err)
	}
	return nil
}

// write saves the session before the conversation, so that a kill in between leaves an
// approval spent and the clock ahead, never the reverse.
func (s Store) write(st *State) error {
	if err := s.record(st.stored.site); err != nil {
		return err
	}
	session, c := st.toFile()
	if c == nil {
		return st.stored.session.save(session)
	}
	if previous := st.Session.Latest; previous.ID != session.Latest.ID {
		if err := previous.handBack(st.stored.folder); err != nil {
			return err
		}
	}
	arrives := st.stored.conversation.data == nil
	if arrives {
		if session.Started++; session.Started%pruneEvery == 0 {
			s.pruneConversations(st.stored.folder)
		}
	}
	if err := st.stored.session.save(session); err != nil {
		return err
	}
	if arrives {
		return s.attach(st.stored, c)
	}
	return st.stored.conversation.save(c)
}

// attach saves a conversation in a session for the first time, and lets it be found by
// its id alone. Wherever a kill comes, the link leads to the conversation if there is one.
func (s Store) attach(to stored, c *Conversation) error {
	if err := os.MkdirAll(filepath.Dir(to.conversation.path), 0o700); err != nil {
		return err
	}
	if to.left != "" {
		if err := to.conversation.save(c); err != nil {
			return err
		}
	}
	if err := link(s.conversationLink(c.ID), to.folder); err != nil {
		return err
	}
	if to.left != "" {
		return removeFile(to.left)
	}
	return to.conversation.save(c)
}
