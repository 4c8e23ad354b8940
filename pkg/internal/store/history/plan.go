package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

// ErrNoUndo reports that there is nothing to redo.
var ErrNoUndo = errors.New("there is no undo to take back")

// Request asks for an undo or a redo.
type Request struct {
	Query
	Redo bool
	// All chooses the changes that are listed apart too. Naming one exactly in Paths does the same for it.
	All bool
}

// Plan is what an undo or a redo would do.
type Plan struct {
	Selection
	Redo bool
	// Resumes says that it finishes one that was cut short.
	Resumes bool
	// Items holds the paths that the user can choose from.
	Items []*Item
	// Commands bring back what the turn changed in git, which pmode leaves alone.
	Commands []string
	// Notes says what the plan may miss, or take in wrongly.
	Notes []string

	folders []*Item   // that come or go with the items in them
	redoes  time.Time // as in a [journal.Revert]
}

// Item is one path of a plan.
type Item struct {
	checkpoint.Step
	Apart  journal.Apart
	Chosen bool
	steps  journal.Steps
}

// Plan works out an undo or a redo. It takes a checkpoint, and changes no file.
func (h History) Plan(ctx context.Context, r Request) (p *Plan, err error) {
	if names, err := h.Journal().Names(); len(names) == 0 && r.ID == "" {
		return nil, cmp.Or(err, r.nothing())
	}
	err = h.locked(ctx, func(s *session) error {
		failed := s.catchUp(ctx, look{fate: every(unknown)})
		if p, err = s.plan(ctx, r); err == nil && failed != nil {
			p.Notes = append(p.Notes, "The latest changes may be missing, because "+failure(failed)+".")
		}
		return err
	})
	return p, err
}

func (r Request) nothing() error {
	if r.Redo {
		return ErrNoUndo
	}
	return ErrNothing
}

// catchUp takes a checkpoint for an undo: of the project too, if calls have done so before.
func (s *session) catchUp(ctx context.Context, l look) error {
	ctx, cancel := context.WithTimeout(ctx, s.Settings.Timeout)
	defer cancel()
	l.project = !s.Settings.NoCheckpoints && s.store.Scanned()
	_, err := s.observe(ctx, l)
	return err
}

func (s *session) plan(ctx context.Context, r Request) (*Plan, error) {
	if r.ID != "" {
		if _, err := s.Find(r.Query); err != nil {
			return nil, err
		}
	}
	turn, last, err := s.Journal().LastRevert(func(t *journal.Turn, u *journal.Revert) bool {
		return r.admits(t) && (u.Unfinished || r.Redo && slices.ContainsFunc(u.Standing, r.covers))
	})
	if err != nil {
		return nil, err
	}
	resumes := last != nil && last.Unfinished && last.IsRedo() == r.Redo && len(r.Paths) == 0
	again := &Plan{Selection: Selection{turn, -1}, Redo: r.Redo, Resumes: resumes}
	switch {
	case r.Redo && resumes:
		again.redoes = last.Redoes
		return s.planChanges(again, last.Files), nil
	case r.Redo && (last == nil || last.IsRedo()):
		return nil, ErrNoUndo
	case r.Redo:
		var changes []checkpoint.Change
		for _, c := range last.Standing {
			if r.needs(c) {
				changes = append(changes, c.Reverse())
			}
		}
		again.redoes = last.Time
		return s.planChanges(again, changes), nil
	}
	selection, err := s.Find(r.Query)
	if resumes && (err != nil || selection.Name.Time().Before(last.Time)) {
		return s.planChanges(again, last.Files), nil
	} else if err != nil {
		return nil, err
	}
	return s.planUndo(ctx, selection, r), nil
}

// planChanges plans all of the changes, which an earlier undo or redo has listed.
func (s *session) planChanges(p *Plan, changes []checkpoint.Change) *Plan {
	nets := make([]journal.Net, len(changes))
	for i, c := range changes {
		nets[i].Change = c
	}
	s.addItems(p, nets, nil, func(*Item) bool { return true })
	return p
}

func (s *session) planUndo(ctx context.Context, selection Selection, r Request) *Plan {
	p := &Plan{Selection: selection, Notes: selection.Omitted()}
	steps := selection.Selected().Where(func(step *journal.Step) bool { return r.needs(step.Change) })
	own := steps.Own().Standing()
	if len(own.Net()) == 0 && r.ID != "" && !r.All && len(r.Paths) == 0 {
		own = steps.Own() // asked for once more, it may get what had to be passed over
	}
	nets, taken := reversed(own), map[checkpoint.Path]bool{}
	for _, n := range nets {
		taken[n.Path] = true
	}
	s.addItems(p, nets, nil, func(*Item) bool { return true })
	apart := steps.Apart().Standing().Where(func(step *journal.Step) bool { return !taken[step.Path] })
	if len(apart) > 0 {
		s.addItems(p, reversed(apart), nets, func(it *Item) bool { return r.All || slices.Contains(r.Paths, it.Path) })
	}

	if s.spareArrivals(p); len(r.Paths) == 0 {
		p.Notes = append(p.Notes, s.leftBehind(p)...)
	}
	if slices.ContainsFunc(own, func(step *journal.Step) bool { return step.From.Unended }) {
		p.Notes = append(p.Notes,
			"A call's end was never reported, so what you changed soon after it may be listed as its work.")
	}
	var refs []checkpoint.RefChange
	for _, c := range selection.Refs {
		if selection.includes(&c) && len(r.Paths) == 0 {
			refs = append(refs, *c.Refs)
		}
	}
	p.Commands = s.store.RefCommands(ctx, refs)
	return p
}

func reversed(steps journal.Steps) []journal.Net {
	nets := steps.Net()
	for i := range nets {
		nets[i].Change = nets[i].Reverse()
	}
	return nets
}

// addItems plans changes, each from the state that is expected to the one that is wanted, on
// top of those that the plan has already.
func (s *session) addItems(p *Plan, nets, already []journal.Net, chosen func(*Item) bool) {
	var changes []checkpoint.Change
	for _, n := range slices.Concat(nets, already) {
		changes = append(changes, n.Change)
	}
	listed := map[checkpoint.Path]bool{}
	for _, n := range Listed(nets) {
		listed[n.Path] = true
	}
	unfinished := slices.ContainsFunc(p.Reverts, func(r *journal.Revert) bool { return r.Unfinished })
	for i, step := range s.store.Plan(changes, unfinished)[:len(nets)] {
		it := &Item{Step: step, steps: nets[i].Steps}
		if len(it.steps) > 0 {
			it.Apart = it.steps[0].From.Apart
		}
		if nets[i].Mixed && it.Needed() {
			it.Conflict = cmp.Or(it.Conflict, "something else changed it in mid-turn")
		}
		// A folder that is not what it was is worth a line of its own.
		if it.Chosen = chosen(it); listed[it.Path] || it.Conflict != "" && it.Before.Kind != checkpoint.Absent {
			p.Items = append(p.Items, it)
		} else {
			p.folders = append(p.folders, it)
		}
	}
}

// Conflicts returns the chosen items that would overwrite what came since.
func (p *Plan) Conflicts() []*Item {
	return slices.DeleteFunc(slices.Clone(p.Items), func(it *Item) bool {
		return !it.Chosen || it.Conflict == "" || it.Obstacle != nil
	})
}
