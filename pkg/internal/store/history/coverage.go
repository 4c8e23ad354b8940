package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
	"github.com/pmode/pmode/pkg/internal/store/project"
	"github.com/pmode/pmode/pkg/internal/text"
)

var errOff = errors.New("checkpoints are switched off")

// Uncovered says why a checkpoint would not hold all that the accesses destroy, or returns "". It writes nothing.
func (h History) Uncovered(ctx context.Context, destroys []effect.Access) string {
	if h.Settings.NoCheckpoints {
		return errOff.Error()
	}
	ctx, cancel := context.WithTimeout(ctx, h.Settings.Timeout)
	defer cancel()
	s, scan, err := h.dryScan(ctx)
	if err != nil {
		return failure(err)
	}
	targets, _ := s.targets(destroys, false)
	_, omissions := s.store.Watch(ctx, targets, scan)
	return s.uncovered(destroys, omissions, nil)
}

// dryScan works out what a checkpoint of the project would leave out.
func (h History) dryScan(ctx context.Context) (*session, *checkpoint.Scan, error) {
	s, err := h.peek()
	if err = cmp.Or(err, writable(h.ledgerPath()), writable(h.Journal().Dir)); err != nil {
		return s, nil, err
	}
	scan, err := s.scan(ctx, nil)
	return s, scan, err
}

func writable(path string) error {
	err := unix.Access(path, unix.W_OK)
	if errors.Is(err, unix.ENOENT) {
		return writable(filepath.Dir(path))
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (s *session) uncovered(destroys []effect.Access, omissions []checkpoint.Omission, failed error) string {
	if failed != nil {
		return failure(failed)
	}
	targets, problem := s.targets(destroys, false)
	for _, o := range omissions {
		if slices.ContainsFunc(targets, func(t checkpoint.Target) bool { return s.holds(t.Path, o.Path) }) {
			return fmt.Sprintf("no checkpoint holds %s, because %s", o.Path, o.Gap)
		}
	}
	return problem
}

func (s *session) holds(folder, p checkpoint.Path) bool {
	return checkpoint.Path(s.store.Abs(folder)).Holds(checkpoint.Path(s.store.Abs(p)))
}

// failure says why there is no checkpoint of the project.
func failure(err error) string {
	if errors.Is(err, checkpoint.ErrTooSlow) || errors.Is(err, checkpoint.ErrHome) {
		return err.Error()
	}
	return "the checkpoint failed: " + err.Error()
}

func unsavedCall(why string) string { return "Undo may miss what calls change, because " + why + "." }

// leftOut describes a checkpoint's gaps, in one sentence for each kind.
func leftOut(omissions []checkpoint.Omission, failed error) (notes []string) {
	if failed != nil {
		notes = append(notes, unsavedCall(failure(failed)))
	}
	paths := map[checkpoint.Gap][]checkpoint.Path{}
	for _, o := range omissions {
		if !o.Gap.ByDesign() {
			paths[o.Gap] = append(paths[o.Gap], o.Path)
		}
	}
	for gap := range checkpoint.Unwritable + 1 {
		if len(paths[gap]) > 0 {
			notes = append(notes, notCovered(paths[gap], gap))
		}
	}
	return notes
}

func notCovered(paths []checkpoint.Path, gap checkpoint.Gap) string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	first := text.Line(string(paths[0]))
	return fmt.Sprintf("Undo does not cover %s, because %s%s.", first, gap, text.Likewise(len(paths)-1))
}

// strayed warns of a command that runs in a work tree which the project's checkpoints do not enter.
func (s *session) strayed(dir string, scan *checkpoint.Scan) []string {
	if dir == "" || dir == s.Root {
		return nil
	}
	root := project.Root(dir)
	tree := s.store.Name(root)
	hides := func(o checkpoint.Omission) bool { return o.Path.Holds(tree) }
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil || !tree.Outside() && !slices.ContainsFunc(scan.Omissions, hides) {
		return nil
	}
	return []string{fmt.Sprintf("Undo misses what scripts change in %s, because it is a project of its own: start the agent there.",
		text.Line(string(tree)))}
}

// noteLeftOut puts notes in the journal, and returns those that the user has not had yet.
func (s *session) noteLeftOut(turn journal.Name, notes []string) (news []string) {
	const remembered = 32
	if all := digest(append([]string{string(turn)}, notes...)...); len(notes) > 0 && all != s.ledger.Noted {
		if s.Journal().Append(turn, journal.LeftOut(notes)) == nil {
			s.ledger.Noted = all
		}
	}
	for _, note := range notes {
		if !slices.Contains(s.ledger.Said, digest(note)) {
			news = append(news, note)
			s.ledger.Said = append(s.ledger.Said[max(len(s.ledger.Said)-remembered, 0):], digest(note))
		}
	}
	return news
}
