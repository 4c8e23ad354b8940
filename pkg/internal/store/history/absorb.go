package history

import (
	"context"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

// Absorb takes over the history of a folder that was a project of its own and is now part of
// this one, as after `git init ..`. The old history goes last, so a failure loses nothing.
func (h History) Absorb(ctx context.Context, old History) error {
	if names, err := old.Journal().Names(); len(names) == 0 {
		return err
	}
	return h.locked(ctx, func(s *session) error {
		s.ledger.Unsure = true // the next pruning counts what has come
		return old.locked(ctx, func(from *session) error {
			ctx, cancel := context.WithTimeout(ctx, h.Settings.Timeout)
			defer cancel()
			// The call that made the repository will not report its end there.
			if _, err := from.observe(ctx, look{fate: every(abandoned)}); err != nil {
				return err
			}
			if err := s.store.Share(from.store); err != nil {
				return err
			}
			rename := func(p checkpoint.Path) checkpoint.Path { return s.store.Name(from.store.Abs(p)) }
			if err := from.Journal().MoveTo(s.Journal(), rename); err != nil {
				return err
			}
			from.clear()
			from.ledger, from.store.Used = ledger{}, 0
			return nil
		})
	})
}
