package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"golang.org/x/sys/unix"
)

// folderPerm is for a folder that has to be made, and of which no checkpoint knows.
const folderPerm = 0o755

// Step is what it takes to make one change, given the files as they are.
type Step struct {
	// Change leads from the present state, which has been saved, to the wanted one.
	Change
	// With holds what else has to change: a missing folder, or whatever is in the way.
	With []Change
	// Conflict says what the step would overwrite that the change did not expect.
	Conflict string
	// Obstacle says why the step cannot be taken at all.
	Obstacle error
}

// Needed reports whether the path is not yet as wanted.
func (st Step) Needed() bool { return !st.Before.Same(st.After) }

// planner saves what is at each path once.
type planner struct {
	*walk
	wanted  map[Path]State
	present map[Path]State
}

// Plan works out the steps for changes, and saves all that they would overwrite, even
// beyond the store's bound. With resume, the changes may have been begun.
func (s *Store) Plan(changes []Change, resume bool) []Step {
	s.urgent = true
	p := planner{s.newWalk(context.Background(), decodeIndex(nil)), map[Path]State{}, map[Path]State{}}
	for _, c := range changes {
		p.wanted[c.Path] = c.After
	}
	for _, c := range changes {
		if c.After.Kind != Absent {
			p.spareParents(c.Path)
		}
	}
	steps := make([]Step, len(changes))
	for i, c := range changes {
		steps[i] = p.step(c, resume)
	}
	return steps
}

// spareParents keeps the folders above a path that is wanted, even if they were to go. Changes
// can contradict each other so when something else was at work between them.
func (p planner) spareParents(path Path) {
	for parent := range path.Parents() {
		if want, planned := p.wanted[parent]; planned && want.Kind == Absent {
			if p.wanted[parent] = p.at(parent); p.at(parent).Kind != Folder {
				p.wanted[parent] = State{Kind: Folder, Perm: folderPerm}
			}
		}
	}
}

// displaced returns the parent of a path that is wanted as something other than a folder, or "".
func (p planner) displaced(path Path) Path {
	for parent := range path.Parents() {
		if p.wanted[parent].hasContent() {
			return parent
		}
	}
	return ""
}

func (p planner) step(c Change, resume bool) Step {
	now, want := p.at(c.Path), p.wanted[c.Path]
	st := Step{Change: Change{c.Path, now, want}}
	folder := now.Kind == Folder
	switch {
	case want.Kind != Absent && p.displaced(c.Path) != "":
		st.Obstacle = fmt.Errorf("%s is to be a file", p.displaced(c.Path))
		return st
	case !st.Needed() || folder && want.Kind == Folder:
		return st
	case folder && c.Before.Kind == Folder && want.Kind == Absent:
		return st // it goes only if it is empty by then
	case !want.Held():
		st.Obstacle = fmt.Errorf("no checkpoint holds it, because %s", want.Gap)
	case !folder && !now.Held():
		st.Obstacle = unsaved("what is there now", now)
	case want.hasContent():
		_, st.Obstacle = p.Read(want.Sum)
	}
	halfway := resume && now.Kind == Absent && c.Before.Kind != want.Kind // a change of kind takes two steps
	if expected := now.Same(c.Before) || folder && c.Before.Kind == Folder; !expected && !halfway {
		st.Conflict = "it has changed since"
	}
	if folder {
		p.empty(&st)
	}
	if want.Kind != Absent {
		p.makeParents(&st)
	}
	return st
}

// ErrUnwritable is the obstacle that passes once the user has made room.
var ErrUnwritable = errors.New("what would be overwritten cannot be saved first, since " + Unwritable.String())

func unsaved(what string, s State) error {
	switch s.Gap {
	case NoGap:
		return fmt.Errorf("%s is no regular file", what)
	case Unwritable:
		return ErrUnwritable
	}
	return fmt.Errorf("%s would be lost, because %s", what, s.Gap)
}

// at returns what is at path. Nothing lies below a link.
func (p planner) at(path Path) State {
	if state, ok := p.present[path]; ok {
		return state
	}
	f := finding{entry: entry{path: path}}
	var stat unix.Stat_t
	if !p.belowFolder(path) {
		f.State = State{}
	} else if err := statAt(unix.AT_FDCWD, p.Abs(path), &stat); err == nil {
		f.State, f.changed = stateOf(&stat), time.Unix(stat.Ctim.Unix())
	} else if !gone(err) {
		f.State = State{Kind: Special, Gap: Unreadable}
	}
	if f.hasContent() {
		f.Gap = p.keepFile(&f, math.MaxInt64)
	}
	p.present[path] = f.State
	return f.State
}

func (p planner) belowFolder(path Path) bool {
	for parent := range path.Parents() {
		state := p.at(parent)
		return state.Kind == Folder || state.Gap == Unreadable && state.Kind == Special
	}
	return true
}

// empty adds the removal of all that is in a folder which has to make way.
func (p planner) empty(st *Step) {
	w := p.newWalk(p.ctx, p.index)
	w.everything = true
	w.start(p.Abs(st.Path), reach{Tree: true}, false)
	for _, f := range w.found {
		if want, planned := p.wanted[f.path]; planned && f.Gap == NoGap && (want.Kind == Absent || f.path == st.Path) {
			continue
		}
		now := p.at(f.path)
		switch {
		case f.path.InGit():
			st.Obstacle = fmt.Errorf("%s is in the way", f.path)
		case f.Gap != NoGap:
			st.Obstacle = unsaved(string(f.path), f.State)
		case !now.Held():
			st.Obstacle = unsaved(string(f.path), now)
		}
		st.With = append(st.With, Change{Path: f.path, Before: now})
		st.Conflict = "it is a folder now, with files that came since"
	}
}

// makeParents adds the folders that are missing above a path.
func (p planner) makeParents(st *Step) {
	for parent := range st.Path.Parents() {
		now := p.at(parent)
		if now.Kind == Folder {
			return
		}
		want, planned := p.wanted[parent]
		planned = planned && want.Kind == Folder
		if !planned {
			want = State{Kind: Folder, Perm: folderPerm}
		}
		switch {
		case !now.Held():
			st.Obstacle = unsaved(string(parent), now)
		case now.Kind != Absent && !planned:
			st.Conflict = string(parent) + " is no folder any more"
		}
		st.With = append(st.With, Change{parent, now, State{Kind: Folder, Perm: want.Perm}})
	}
}

// Changes returns all that the steps change, each path once.
func Changes(steps []Step) []Change {
	var changes []Change
	for _, st := range steps {
		changes = append(changes, st.Change)
	}
	for _, st := range steps {
		changes = append(changes, st.With...)
	}
	changes = firstOfEach(changes, func(c Change) Path { return c.Path })
	sortByPath(changes)
	return changes
}
