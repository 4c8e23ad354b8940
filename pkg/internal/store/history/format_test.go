package history

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

// The fixture is never written again: a later format gets one beside it. Its first turn changed a
// and b and deleted a branch, was undone, and was redone for a. In the second, `rm -r data` is running.
func TestFormat1(t *testing.T) {
	r := newRig(t)
	r.must(os.RemoveAll(r.Dir))
	r.must(os.CopyFS(r.Dir, os.DirFS("testdata/format1")))
	for name, content := range map[string]string{".gitignore": "data/\n", "a": "second", "b": "first"} {
		r.write(name, content)
		r.must(os.Chmod(r.path(name), 0o644))
	}
	r.must(exec.Command("git", "init", "-q", r.Root).Run())

	scan, err := r.Store().Scan(r.ctx, nil)
	r.must(err)
	r.equal("the index misses only data", !scan.Unsure && len(scan.Changes) == 1 && scan.Changes[0].Path == "data", true)
	s, err := r.peek()
	r.must(err)
	r.equal("the ledger is read", !s.ledger.Unsure && s.ledger.Used > 0, true)

	first, err := r.Find(Query{})
	r.must(err)
	r.equal("start", first.Start, journal.Start{Version: 1, Host: "claude", Conversation: "c", Prompt: "Edit"})
	r.equal("call", first.Calls[2], journal.Call{
		At: first.Calls[2].At, Tool: "Bash", Subject: "make release", Shell: true,
		Outcome: gate.Block, Kind: "permissions.ask", Reason: "an ask rule", Approval: "a1b2c3",
	})
	r.equal("the rest", []any{first.End.Reason, first.FollowUps, first.Omitted()},
		[]any{"done", 1, []string{"Undo does not cover huge."}})

	r.revert(Request{})
	r.equal("after undo", r.files(), "a=second b=first data/set=ignored")
	r.revert(Request{Redo: true, Query: Query{ID: first.ID()}})
	r.equal("after redo", r.files(), "a=second b=second data/set=ignored")
	commands := strings.Join(r.plan(Request{}).Commands, "\n")
	if !strings.HasPrefix(commands, "git unpack-objects < ") || !strings.Contains(commands, "git update-ref refs/heads/topic ") {
		t.Errorf("the commands are\n%s", commands)
	}
	r.revert(Request{})
	r.equal("after another undo", r.files(), "a=first b=first data/set=ignored")
}
