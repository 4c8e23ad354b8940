package history

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

const (
	pruneEvery = 24 * time.Hour
	// changeSize is about what one change takes in the journal.
	changeSize = 400
)

func (h History) maxAge() time.Duration {
	return time.Duration(min(h.Settings.MaxDays, 36500)) * 24 * time.Hour
}

// highWater is the size from which the store is pruned, so that a call finds room above it.
func (s *session) highWater() int64 { return s.store.MaxSize / 4 * 3 }

// overfull reports whether the store needs pruning, and has grown enough for that to help.
func (s *session) overfull() bool {
	return s.ledger.Unsure || s.store.Used > max(s.highWater(), s.ledger.Kept+s.store.MaxSize/64)
}

// tally adds up what is to be kept.
type tally struct {
	unneeded map[checkpoint.Sum]int64 // the objects that nothing so far relies on, with their costs
	size     int64
}

// cost returns what keeping the objects would add, at most.
func (t *tally) cost(sums []checkpoint.Sum) (cost int64) {
	for _, sum := range sums {
		cost += t.unneeded[sum]
	}
	return cost
}

func (t *tally) keep(size int64, sums []checkpoint.Sum) {
	t.size += size
	for _, sum := range sums {
		t.size += t.unneeded[sum]
		delete(t.unneeded, sum)
	}
}

// prune drops the turns that are too old, then the oldest until the rest fit, and then the
// objects that nothing relies on.
func (s *session) prune(current journal.Name) error {
	objects, err := s.store.Objects()
	if err != nil {
		return err
	}
	needed, indexCost, errIndex := s.store.Compact(objects)
	calls, errCalls := s.loadRunning()
	names, errNames := s.Journal().Names()
	if err := cmp.Or(errIndex, errCalls, errNames); err != nil {
		return err
	}
	t, active := tally{unneeded: objects}, []journal.Name{current}
	t.keep(indexCost, needed)
	for _, r := range calls {
		t.keep(checkpoint.Cost(int64(len(r.Watch.Index))*2), r.Watch.Sums())
		active = append(active, r.Turn)
	}
	dropped, err := s.chooseTurns(names, active, &t)
	if err != nil {
		return err
	}
	for _, name := range dropped {
		if err := s.Journal().Remove(name); err != nil {
			return err
		}
		if name == s.ledger.LastScan {
			s.ledger.LastScan = ""
		}
	}
	for sum, cost := range t.unneeded {
		if s.store.Remove(sum) != nil {
			t.size += cost
		}
	}
	s.store.Used, s.ledger.Kept, s.ledger.Pruned, s.ledger.Unsure = t.size, t.size, time.Now(), false
	return nil
}

// chooseTurns adds to t the turns to keep, and returns the others. Whatever their size, it
// keeps the active ones, and the last that changed files.
func (s *session) chooseTurns(names, active []journal.Name, t *tally) (dropped []journal.Name, err error) {
	sizes, times := map[journal.Name]int64{}, map[journal.Name]time.Time{}
	for _, name := range names {
		sizes[name], times[name] = s.Journal().Stat(name)
	}
	slices.SortStableFunc(names, func(a, b journal.Name) int { return times[b].Compare(times[a]) })

	// A quarter of the room is freed, so that the next pruning is not at the next call.
	room := t.size + (s.highWater()-t.size)/4*3
	var full, changed bool
	for _, name := range names {
		isActive := slices.Contains(active, name)
		if !isActive && (full && changed || time.Since(times[name]) > s.maxAge()) {
			dropped = append(dropped, name)
			continue
		}
		turn, err := s.Journal().Read(name)
		if err != nil {
			return nil, err
		}
		size, sums := checkpoint.Cost(sizes[name]), turn.Sums()
		lastChange := !changed && len(turn.Steps.Own()) > 0
		changed, full = changed || lastChange, full || t.size+size+t.cost(sums) > room
		if full && !isActive && !lastChange {
			dropped = append(dropped, name)
		} else {
			t.keep(size, sums)
		}
	}
	return dropped, nil
}

// pruneAbandoned removes the history of one other project in which all turns are too old,
// since no event may ever come there to do so.
func (s *session) pruneAbandoned() {
	projects, _ := os.ReadDir(filepath.Dir(s.Dir)) // then there is none to prune
	for _, p := range projects {
		other := History{Dir: filepath.Join(filepath.Dir(s.Dir), p.Name())}
		if other.Dir != s.Dir && other.removeIfExpired() {
			return
		}
	}
}

func (h History) removeIfExpired() bool {
	f, err := os.Open(h.ledgerPath())
	if err != nil {
		return false
	}
	defer f.Close()
	if lock(context.Background(), f, 0) != nil {
		return false
	}
	if l, err := readLedger(f); err != nil || l.Expires.IsZero() || time.Now().Before(l.Expires) {
		return false
	}
	h.clear()
	return f.Truncate(0) == nil // last, so that a killed removal is taken up again
}

// clear removes all but the ledger, which stays the lock.
func (h History) clear() {
	dir := filepath.Dir(h.ledgerPath())
	entries, _ := os.ReadDir(dir) // what stays is removed once it expires
	os.RemoveAll(h.Journal().Dir)
	for _, e := range entries {
		if path := filepath.Join(dir, e.Name()); path != h.ledgerPath() {
			os.RemoveAll(path)
		}
	}
}
