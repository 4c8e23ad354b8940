package journal

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

func change(path checkpoint.Path, before, after byte) checkpoint.Change {
	state := func(b byte) checkpoint.State { return checkpoint.State{Kind: checkpoint.File, Sum: checkpoint.Sum{b}} }
	return checkpoint.Change{Path: path, Before: state(before), After: state(after)}
}

func TestALineCutShortCostsOnlyItself(t *testing.T) {
	j, name := Journal{t.TempDir()}, NewName(time.Now())
	must(t, j.Append(name, Start{Version: Version, Prompt: "p"}, Call{Subject: "first"}))
	size, _ := j.Stat(name)
	must(t, os.Truncate(j.path(name), size-5))
	must(t, j.Append(name, Call{Subject: "second"}))
	turn, err := j.Read(name)
	must(t, err)
	if turn.Prompt != "p" || turn.Damaged != 1 || len(turn.Calls) != 1 || turn.Calls[0].Subject != "second" {
		t.Errorf("got %+v", turn)
	}
}

func TestANewerFormatIsNotGuessedAt(t *testing.T) {
	j, name := Journal{t.TempDir()}, NewName(time.Now())
	must(t, j.Append(name, Start{Version: Version + 1}))
	if _, err := j.Read(name); err == nil || !strings.Contains(err.Error(), "upgrade pmode") {
		t.Errorf("got %v", err)
	}
}

func TestNet(t *testing.T) {
	turn := new(Turn)
	turn.addChanges(&Changes{Files: []checkpoint.Change{
		change("chain", 1, 2), change("chain", 2, 3),
		change("back", 1, 2), change("back", 2, 1),
		change("gap", 1, 2), change("gap", 9, 3),
		change("repeated", 1, 2), change("repeated", 1, 3),
	}})
	var got []string
	for _, n := range turn.Steps.Net() {
		if got = append(got, string(n.Path)); n.Change != change(n.Path, 1, 3) || n.Mixed != (n.Path == "gap") {
			t.Errorf("got %+v", n)
		}
	}
	if strings.Join(got, " ") != "chain gap repeated" {
		t.Errorf("got %v", got)
	}
}

func FuzzTurn(f *testing.F) {
	f.Add([]byte(`{"changes":{"id":1,"files":[{"path":"a","after":{"kind":1}}],"refs":{}}}
{"revert":{"time":"2026-01-01T00:00:00Z","files":[{"path":"a","before":{"kind":1}}],"undoes":{"1":[0]}}}
{"revert":{"time":"2026-01-02T00:00:00Z","files":[{"path":"a","after":{"kind":1}}],"redoes":"2026-01-01T00:00:00Z"}}
{"done":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		turn, err := parse("1-a", data)
		if err != nil {
			return
		}
		turn.Sums()
		for _, n := range turn.Steps.Standing().Net() {
			if checkpoint.Path("..").Holds(n.Path) {
				t.Errorf("%q leads out of the project", n.Path)
			}
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
