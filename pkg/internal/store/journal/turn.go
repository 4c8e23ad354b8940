package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

// Turn is everything from one of the user's prompts to the next.
type Turn struct {
	Name Name
	Start
	Calls   []Call
	Steps   Steps
	Refs    []Changes // those that have Refs
	LeftOut LeftOut
	Reverts []*Revert

	// End is the last Stop, unless the run went on after it.
	End       *Stop
	FollowUps int
	// Progress reports whether a call has changed a file since the last Stop.
	Progress bool
	// Damaged counts the lines that could not be read.
	Damaged int
}

func parse(n Name, data []byte) (*Turn, error) {
	t := &Turn{Name: n}
	for text := range bytes.Lines(data) {
		var l line
		if len(text) > 1 && json.Unmarshal(text, &l) != nil {
			t.Damaged++
		} else {
			t.add(l)
		}
	}
	if t.Version > Version {
		return nil, fmt.Errorf("the turn %s has format %d, and this pmode reads format %d: upgrade pmode",
			n.ID(), t.Version, Version)
	}
	return t, nil
}

func (t *Turn) add(l line) {
	switch {
	case l.Start != nil:
		t.Start = *l.Start
	case l.Call != nil:
		t.Calls, t.End = append(t.Calls, *l.Call), nil
	case l.Changes != nil:
		t.addChanges(l.Changes)
	case l.Stop != nil && l.Stop.Reason == "":
		t.FollowUps, t.Progress = t.FollowUps+1, false
	case l.Stop != nil:
		t.End, t.Progress = l.Stop, false
	case l.Revert != nil:
		t.addRevert(l.Revert)
	case l.Done != nil:
		for _, r := range t.Reverts {
			r.Unfinished = false
		}
	}
	for _, note := range l.LeftOut {
		if !slices.Contains(t.LeftOut, note) {
			t.LeftOut = append(t.LeftOut, note)
		}
	}
}

func (t *Turn) addChanges(c *Changes) {
	t.addSteps(c)
	if c.Refs != nil {
		t.Refs = append(t.Refs, *c)
	}
	t.Progress = t.Progress || c.Apart != OtherTime
}

func (t *Turn) addSteps(c *Changes) {
	for i, file := range c.Files {
		t.Steps = append(t.Steps, &Step{Change: file, From: c, place: i})
	}
}

func (t *Turn) addRevert(r *Revert) {
	r.Unfinished = true
	if r.IsRedo() {
		t.redo(r)
	} else {
		r.Standing = slices.Clone(r.Files)
		for _, step := range t.Steps {
			if _, undone := slices.BinarySearch(r.Undoes[step.From.ID], step.place); undone && step.undo == nil {
				step.undo = r
			}
		}
	}
	t.Reverts = append(t.Reverts, r)
}

// redo makes steps count again. Where it was forced over something else, it is a step of its
// own instead, so that the next undo brings that back.
func (t *Turn) redo(r *Revert) {
	undo := new(Revert)
	if i := slices.IndexFunc(t.Reverts, func(u *Revert) bool { return u.Time.Equal(r.Redoes) }); i >= 0 {
		undo = t.Reverts[i]
	}
	standing := make(map[checkpoint.Path]checkpoint.Change, len(undo.Standing))
	for _, c := range undo.Standing {
		standing[c.Path] = c
	}
	forced, redone := &Changes{ID: r.Time.UnixNano()}, map[checkpoint.Path]bool{}
	for _, c := range r.Files {
		was, ok := standing[c.Path]
		redone[c.Path] = ok && (c.Before.Same(was.After) || c.Before.Same(c.After) || c.Before.Kind == checkpoint.Absent)
		if delete(standing, c.Path); !redone[c.Path] {
			forced.Files = append(forced.Files, c)
		}
	}
	undo.Standing = slices.DeleteFunc(undo.Standing, func(c checkpoint.Change) bool { return standing[c.Path].Path == "" })
	for _, step := range t.Steps {
		// The steps that the undo had to pass over count again once all else does.
		if counts, met := redone[step.Path]; step.undo == undo && (counts || !met && len(standing) == 0) {
			step.undo = nil
		}
	}
	t.addSteps(forced)
}

// Omitted says, for the user, what the turn's record lacks.
func (t *Turn) Omitted() []string {
	notes := slices.Clone(t.LeftOut)
	if t.Damaged > 0 {
		notes = append(notes, "Part of this turn's record is damaged, so some of its changes may be missing.")
	}
	return notes
}

// CallID returns the id that users see for the call at an index of Calls.
func (t *Turn) CallID(i int) string { return fmt.Sprintf("%s.%d", t.Name.ID(), i+1) }

// Sums returns the objects that the turn relies on.
func (t *Turn) Sums() (sums []checkpoint.Sum) {
	for _, step := range t.Steps {
		sums = append(sums, step.Before.Sum, step.After.Sum)
	}
	for _, r := range t.Reverts {
		for _, c := range r.Files {
			sums = append(sums, c.Before.Sum, c.After.Sum)
		}
	}
	for _, c := range t.Refs {
		sums = append(sums, c.Refs.Sums()...)
	}
	return sums
}
