package history

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

// ErrNothing reports that no turn has anything to show or to take back.
var ErrNothing = errors.New("no turn in this project has changes left to undo: `pmode log` lists the turns")

// Query says which changes the user means.
type Query struct {
	// ID names a turn or a call. Without it, the last turn that changed files is meant.
	ID string
	// Conversation, if set, is the only one in which that turn is looked for.
	Conversation string
	// Paths, if there are any, are the only files and folders that count.
	Paths []checkpoint.Path
}

func (q Query) covers(c checkpoint.Change) bool {
	return len(q.Paths) == 0 || slices.ContainsFunc(q.Paths, func(p checkpoint.Path) bool { return p.Holds(c.Path) })
}

// needs is like covers, but takes in the folders that come or go above the paths.
func (q Query) needs(c checkpoint.Change) bool {
	return q.covers(c) || comesOrGoes(c) && slices.ContainsFunc(q.Paths, c.Path.Holds)
}

func (q Query) admits(t *journal.Turn) bool {
	if id, _, _ := strings.Cut(q.ID, "."); q.ID != "" {
		return t.Name.Matches(id)
	}
	return q.Conversation == "" || t.Conversation == q.Conversation
}

// Selection is a turn, or one of its calls.
type Selection struct {
	*journal.Turn
	// Call is its place in Calls, or -1 for the whole turn.
	Call int
}

// ID returns what the user calls the selection.
func (s Selection) ID() string {
	if s.Call >= 0 {
		return s.CallID(s.Call)
	}
	return s.Name.ID()
}

func (s Selection) includes(c *journal.Changes) bool {
	return s.Call < 0 || c.Call != "" && c.Call == s.Calls[s.Call].Key
}

// Selected returns the steps that belong to the selection.
func (s Selection) Selected() journal.Steps {
	return s.Steps.Where(func(step *journal.Step) bool { return s.includes(step.From) })
}

// Find returns the turn or call that q means.
func (h History) Find(q Query) (Selection, error) {
	if q.ID == "" {
		return h.last(q)
	}
	id, number, isCall := strings.Cut(q.ID, ".")
	name, err := h.Journal().Find(id)
	if err != nil {
		return Selection{}, fmt.Errorf("%w; paths go after --", err)
	}
	turn, err := h.Journal().Read(name)
	if err != nil || !isCall {
		return Selection{turn, -1}, err
	}
	n, _ := strconv.Atoi(number)
	if n < 1 || n > len(turn.Calls) {
		return Selection{}, fmt.Errorf("the turn %s has no call %q: `pmode log %[1]s` lists them", name.ID(), number)
	}
	return Selection{turn, n - 1}, nil
}

// last returns the newest turn with changes that have not been undone. One that is damaged, or whose
// changes are all shared with another conversation, counts too, lest the user skip it unawares.
// Failing that, it returns the newest that changed only git's refs.
func (h History) last(q Query) (Selection, error) {
	names, err := h.Journal().Names()
	if err != nil {
		return Selection{}, err
	}
	var onlyGit *journal.Turn
	for _, name := range names {
		turn, err := h.Journal().Read(name)
		if err != nil {
			return Selection{}, err
		}
		if onlyGit == nil && q.admits(turn) && len(turn.Refs) > 0 && len(turn.Reverts) == 0 && len(q.Paths) == 0 {
			onlyGit = turn
		}
		steps := turn.Steps.Standing().Where(func(s *journal.Step) bool {
			return q.covers(s.Change) && (s.From.Apart == "" || s.From.Apart == journal.Shared && len(turn.Reverts) == 0)
		})
		if q.admits(turn) && (len(steps.Net()) > 0 || turn.Damaged > 0 && len(turn.Reverts) == 0) {
			return Selection{turn, -1}, nil
		}
	}
	if onlyGit == nil {
		return Selection{}, ErrNothing
	}
	return Selection{onlyGit, -1}, nil
}

// Changed returns what the selection's calls changed, of the paths that q covers.
func (s Selection) Changed(q Query) []journal.Net {
	return s.Selected().Own().Where(func(step *journal.Step) bool { return q.covers(step.Change) }).Net()
}

// Listed leaves out the folders that merely come or go with the files in them.
func Listed(nets []journal.Net) []journal.Net {
	parents := map[checkpoint.Path]bool{}
	for _, n := range nets {
		for parent := range n.Path.Parents() {
			parents[parent] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(nets), func(n journal.Net) bool { return parents[n.Path] && comesOrGoes(n.Change) })
}

func comesOrGoes(c checkpoint.Change) bool {
	kinds := []checkpoint.Kind{c.Before.Kind, c.After.Kind}
	return slices.Contains(kinds, checkpoint.Absent) && slices.Contains(kinds, checkpoint.Folder)
}
