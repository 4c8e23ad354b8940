package journal

import (
	"cmp"
	"slices"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

// Step is one change of one path.
type Step struct {
	checkpoint.Change
	From  *Changes
	place int     // in From.Files
	undo  *Revert // that took it back
}

// Steps is a series of steps, oldest first.
type Steps []*Step

// Where returns the steps that pass a test.
func (steps Steps) Where(test func(*Step) bool) Steps {
	return slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool { return !test(s) })
}

// Own returns the steps that the turn's calls took.
func (steps Steps) Own() Steps { return steps.Where(func(s *Step) bool { return s.From.Apart == "" }) }

// Apart returns the other steps.
func (steps Steps) Apart() Steps {
	return steps.Where(func(s *Step) bool { return s.From.Apart != "" })
}

// Standing returns the steps that have not been undone.
func (steps Steps) Standing() Steps { return steps.Where(func(s *Step) bool { return s.undo == nil }) }

// Places returns the steps as [Revert.Undoes] names them.
func (steps Steps) Places() map[int64][]int {
	places := map[int64][]int{}
	for _, s := range steps {
		places[s.From.ID] = append(places[s.From.ID], s.place)
	}
	for _, list := range places {
		slices.Sort(list)
	}
	return places
}

// Net is what a series of steps comes to, for one path.
type Net struct {
	checkpoint.Change
	Steps Steps
	// Mixed says that something else changed the path between two of the steps.
	Mixed bool
}

// Net returns, sorted by path, what differs after the steps.
func (steps Steps) Net() []Net {
	var nets []Net
	places := map[checkpoint.Path]int{}
	for _, s := range steps {
		i, ok := places[s.Path]
		if !ok {
			places[s.Path], nets = len(nets), append(nets, Net{Change: s.Change, Steps: Steps{s}})
			continue
		}
		n := &nets[i]
		// A checkpoint that was killed is repeated from the same state.
		follows := s.Before.Same(n.After) || s.Before.Same(n.Steps[len(n.Steps)-1].Before)
		n.Mixed = n.Mixed || !follows && s.Before.Kind != checkpoint.Folder
		n.After, n.Steps = s.After, append(n.Steps, s)
	}
	nets = slices.DeleteFunc(nets, func(n Net) bool { return n.Before.Same(n.After) })
	slices.SortFunc(nets, func(a, b Net) int { return cmp.Compare(a.Path, b.Path) })
	return nets
}
