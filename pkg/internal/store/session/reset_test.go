package session

import (
	"errors"
	"os"
	"testing"

	"github.com/pmode/pmode/pkg/internal/mode"
)

// FuzzRepair checks that whatever becomes of a state file, it either can be read as it is,
// or a repair brings plan mode back.
func FuzzRepair(f *testing.F) {
	for _, content := range []string{"", "\x00\x00", "null", `{"version":1,"mo`, `{"version":2}`, `{"version":1,"root":"/","project":".."}`} {
		f.Add([]byte(content), true)
		f.Add([]byte(content), false)
	}
	f.Fuzz(func(t *testing.T, content []byte, own bool) {
		s, ref := Store{t.TempDir()}, Ref{Root: chat.Root}
		path := s.Path(ref)
		if own {
			ref, path = chat, conversationPath(s.folder(ref), chat.Conversation)
		}
		update(t, s, ref, func(st *State) { st.SetMode(mode.Plan) })
		must(t, os.WriteFile(path, content, 0o600))
		must(t, os.WriteFile(s.ProjectDir(ref.Root)+"/project", content, 0o600))
		if _, err := s.Read(ref); err == nil || errors.Is(err, errNewer) {
			return
		}
		_, err := s.Repair(t.Context())
		must(t, err)
		if got := read(t, s, ref).Mode(); got != mode.Plan {
			t.Errorf("after the repair, the mode is %s", got)
		}
	})
}
