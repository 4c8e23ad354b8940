package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/journal"
)

// restAfterSlowScans is how long a project that is too large to list is left in peace.
const restAfterSlowScans = 10 * time.Minute

// look says what a checkpoint is for.
type look struct {
	// fate says what it means for a running call.
	fate func(*running) fate
	// project asks for a scan, even if no running call needs one.
	project bool
	// next holds the targets of the call that is about to run.
	next []checkpoint.Target
	// own holds the paths that pmode has just changed itself.
	own map[checkpoint.Path]bool
}

// observation is a checkpoint that is being taken.
type observation struct {
	*session
	look
	calls   []*running
	records map[recipient]*journal.Changes
}

// recipient is whom the journal names for a change.
type recipient struct {
	turn    journal.Name
	call    string
	apart   journal.Apart
	unended bool
}

// observe takes a checkpoint and writes down what has changed since the last. It returns the
// scan of the project, if there was one.
//
// The journal is always written first, and the checkpoint's own files after it. So after a kill
// or a failure, the next checkpoint may report a change again, but cannot miss one.
func (s *session) observe(ctx context.Context, l look) (*checkpoint.Scan, error) {
	calls, err := s.loadRunning()
	if err != nil {
		return nil, err
	}
	for _, r := range calls {
		if r.fate = l.fate(r); r.fate <= unknown && r.forsaken() {
			r.fate = abandoned
		}
		l.project = l.project || r.Project
	}
	o := &observation{s, l, calls, map[recipient]*journal.Changes{}}
	if err := o.refreshWatches(ctx); err != nil {
		return nil, err
	}
	var scan *checkpoint.Scan
	if l.project {
		scan, err = o.scanProject(ctx)
	}
	for _, r := range calls {
		if err == nil || !r.Project {
			s.carryOver(r)
		}
	}
	return scan, err
}

// carryOver keeps what the next checkpoint has to know of a call.
func (s *session) carryOver(r *running) {
	if r.over() && (!r.Lingers || r.fate >= ended) {
		os.Remove(s.runningPath(r.Conversation, r.Slot))
		return
	}
	if r.over() {
		r.Returned, r.Project = true, false
	}
	if len(r.Watch.Starts) > 0 {
		_ = s.saveRunning(r) // otherwise its changes are reported again
	}
}

// refreshWatches finds the changes to what calls were seen to touch. Those are theirs, whatever else runs.
func (o *observation) refreshWatches(ctx context.Context) error {
	var changes []checkpoint.Change
	watchers, times := map[checkpoint.Path][]*running{}, map[checkpoint.Path]int64{}
	for _, r := range o.calls {
		result := o.store.Refresh(ctx, r.Watch)
		maps.Copy(times, result.Times)
		for _, c := range result.Changes {
			if watchers[c.Path] == nil {
				changes = append(changes, c)
			}
			watchers[c.Path] = append(watchers[c.Path], r)
		}
	}
	for _, c := range changes {
		owners := suspects(watchers[c.Path], times[c.Path])
		if len(owners) == 0 {
			owners = o.commands(times[c.Path])
		}
		o.addFile(c, recipients(owners, watchers[c.Path][0].Turn))
	}
	if err := o.flush(); err != nil {
		return err
	}
	return o.store.Note(changes)
}

// commands returns the calls that can have changed any file at the given time.
func (o *observation) commands(unixTime int64) []*running {
	return slices.DeleteFunc(suspects(o.calls, unixTime), func(r *running) bool { return !r.Project })
}

// suspects returns those of the calls that were running at the given time.
func suspects(calls []*running, unixTime int64) []*running {
	return slices.DeleteFunc(slices.Clone(calls), func(r *running) bool { return !r.couldHave(unixTime) })
}

func (o *observation) scanProject(ctx context.Context) (*checkpoint.Scan, error) {
	o.saveLedger(true)
	// Git mostly waits for the disk or has nothing to do, so it is asked meanwhile.
	refs := make(chan *checkpoint.RefChange, 1)
	go func() { refs <- o.store.ScanRefs(ctx) }()
	scan, err := o.scan(ctx, o.next)

	if moved := <-refs; moved != nil && len(o.commands(0)) > 0 {
		for _, to := range recipients(o.commands(0), "") {
			o.record(to).Refs = moved
		}
	}
	if err != nil {
		return nil, cmp.Or(o.flush(), err)
	}
	for _, c := range scan.Changes {
		owners := o.commands(scan.Times[c.Path])
		if scan.Unsure {
			owners = nil
		}
		o.addFile(c, recipients(owners, o.ledger.LastScan))
	}
	if len(scan.Vanished) > 0 {
		note := notCovered(scan.Vanished, checkpoint.Dependencies)
		for _, r := range o.commands(0) {
			_ = o.Journal().Append(r.Turn, journal.LeftOut{note}) // no file depends on it
		}
	}
	if err := o.flush(); err != nil {
		return nil, err
	}
	return scan, scan.Commit()
}

// scan is [checkpoint.Store.Scan], unless the project has just proved too large for it.
func (s *session) scan(ctx context.Context, targets []checkpoint.Target) (*checkpoint.Scan, error) {
	if time.Now().Before(s.ledger.Retry) {
		return nil, checkpoint.ErrTooSlow
	}
	scan, err := s.store.Scan(ctx, targets)
	if s.ledger.Slow++; !errors.Is(err, checkpoint.ErrTooSlow) {
		s.ledger.Slow = 0
	} else if s.ledger.Slow > 1 { // the first may only have met a cold cache
		s.ledger.Retry = time.Now().Add(restAfterSlowScans)
	}
	return scan, err
}

// recipients returns who gets a change that any of the given calls can have made. If there are
// none, it is listed apart in the turn that is nearest.
func recipients(calls []*running, nearest journal.Name) []recipient {
	if len(calls) == 0 {
		return []recipient{{turn: nearest, apart: journal.OtherTime}}
	}
	// Of one conversation's calls, the one that ends now is the likeliest.
	likeliest := map[string]*running{}
	for _, r := range calls {
		if other := likeliest[r.Conversation]; other == nil || r.fate == returned {
			likeliest[r.Conversation] = r
		}
		r.changed = true
	}
	var all []recipient
	for r := range maps.Values(likeliest) {
		to := recipient{turn: r.Turn, call: r.Key, unended: r.fate == unknown || r.fate == abandoned}
		if len(likeliest) > 1 {
			to.apart = journal.Shared
		}
		all = append(all, to)
	}
	return all
}

func (o *observation) addFile(c checkpoint.Change, recipients []recipient) {
	for _, to := range recipients {
		if !o.own[c.Path] && to.turn != "" {
			record := o.record(to)
			record.Files = append(record.Files, c)
		}
	}
}

func (o *observation) record(to recipient) *journal.Changes {
	if o.records[to] == nil {
		o.records[to] = &journal.Changes{Call: to.call, Apart: to.apart, Unended: to.unended}
	}
	return o.records[to]
}

func (o *observation) flush() error {
	for to, record := range o.records {
		record.ID = time.Now().UnixNano()
		if err := o.Journal().Append(to.turn, record); err != nil {
			return err
		}
		o.store.Used += int64(len(record.Files)) * changeSize
	}
	clear(o.records)
	return nil
}
