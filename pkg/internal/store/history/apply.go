package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

// Apply carries out the chosen items of a plan, conflicts included, and passes over those with
// an obstacle. All that it overwrites is saved first.
func (h History) Apply(ctx context.Context, p *Plan) error {
	return h.locked(ctx, func(s *session) error {
		ofTurn := func(r *running) bool { return r.Turn == p.Name }
		_ = s.catchUp(ctx, look{fate: only(ofTurn, abandoned)}) // the plan has said so if it fails
		items := p.chosen()
		steps, err := s.confirm(items)
		if err != nil {
			return err
		}
		changes := checkpoint.Changes(steps)
		if err := s.store.Flush(changes); err != nil {
			return fmt.Errorf("nothing was changed, because what would be overwritten cannot be saved: %w", err)
		}
		if err := s.Journal().Append(p.Name, p.record(items, steps)); err != nil {
			return fmt.Errorf("nothing was changed, because the journal cannot be written: %w", err)
		}
		err = s.store.Apply(changes)
		own := make(map[checkpoint.Path]bool, len(changes))
		for _, c := range changes {
			own[c.Path] = true
		}
		_ = s.catchUp(ctx, look{own: own, fate: every(goesOn)}) // otherwise these are listed apart later
		if err != nil {
			return &Unfinished{err}
		}
		return s.Journal().Append(p.Name, journal.Done{})
	})
}

// Unfinished is the error of an undo or a redo that has changed some files, but not all.
type Unfinished struct{ error }

// chosen returns the chosen items, with the folders above them.
func (p *Plan) chosen() []*Item {
	type key struct {
		checkpoint.Path
		own bool
	}
	var items []*Item
	above := map[key]bool{}
	for _, it := range p.Items {
		if it.Chosen {
			items = append(items, it)
			for parent := range it.Path.Parents() {
				above[key{parent, it.Apart == ""}] = true
			}
		}
	}
	for _, it := range p.folders {
		if above[key{it.Path, it.Apart == ""}] {
			items = append(items, it)
		}
	}
	return items
}

// confirm plans the items again, since the user may have taken their time over the plan.
func (s *session) confirm(items []*Item) ([]checkpoint.Step, error) {
	items = slices.DeleteFunc(slices.Clone(items), func(it *Item) bool {
		return it.Obstacle != nil && !errors.Is(it.Obstacle, checkpoint.ErrUnwritable)
	})
	changes := make([]checkpoint.Change, len(items))
	for i, it := range items {
		changes[i] = it.Change
	}
	steps := s.store.Plan(changes, false)
	for i, step := range steps {
		problem := step.Obstacle
		if !step.Before.Same(items[i].Before) {
			problem = errors.New("it has changed just now")
		} else if step.Conflict != "" && items[i].Conflict == "" {
			problem = errors.New(step.Conflict)
		}
		if problem != nil {
			return nil, fmt.Errorf("nothing was changed, because of %s: %w", step.Path, problem)
		}
		steps[i].Conflict = items[i].Conflict
	}
	return steps, nil
}

// record returns what the journal has to know of the steps.
func (p *Plan) record(items []*Item, steps []checkpoint.Step) journal.Revert {
	r := journal.Revert{Time: time.Now(), Redoes: p.redoes}
	if p.Resumes {
		// The others are in the journal already.
		steps = slices.DeleteFunc(slices.Clone(steps), func(step checkpoint.Step) bool { return step.Conflict == "" })
	}
	if r.Files = checkpoint.Changes(steps); !p.Redo {
		r.Files = slices.DeleteFunc(r.Files, func(c checkpoint.Change) bool { return c.Before.Same(c.After) })
	}
	var undone journal.Steps
	for _, it := range items {
		undone = append(undone, it.steps...)
	}
	r.Undoes = undone.Places()
	return r
}
