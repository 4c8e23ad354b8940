package checkpoint

import (
	"context"
	"os"
	"slices"
	"strings"
)

// Target is a path that a call is seen to change.
type Target struct {
	Path Path
	// Tree says that what lies below it changes too, or of that Only what has one of these names.
	Tree bool
	Only []string
	// SparesIgnored says that the call leaves alone what git ignores.
	SparesIgnored bool
	// Creates says to watch the path even if nothing is there yet.
	Creates bool
}

// Watch is a checkpoint of some paths. It can be stored as JSON.
type Watch struct {
	Starts []start `json:"starts,omitzero"`
	Index  []byte  `json:"index,omitzero"`
}

type start struct {
	Path Path `json:"path"`
	reach
}

// Watch saves the targets, or what scan does not hold of them if that is not nil. It also
// returns what it had to leave out, dependency folders aside.
func (s *Store) Watch(ctx context.Context, targets []Target, scan *Scan) (*Watch, []Omission) {
	w := new(Watch)
	for _, t := range targets {
		if s.unwatched(t) {
			continue
		}
		r := reach{Tree: t.Tree, Deep: !t.SparesIgnored, Only: t.Only}
		if scan != nil && !t.Path.Outside() {
			w.Starts = append(w.Starts, scan.beyond(t, r)...)
		} else {
			w.Starts = append(w.Starts, start{t.Path, r})
		}
	}
	creates := slices.ContainsFunc(targets, func(t Target) bool { return t.Creates })
	w.Starts = slices.DeleteFunc(w.Starts, func(st start) bool {
		info, err := os.Lstat(s.Abs(st.Path))
		return err == nil && info.IsDir() && !st.Tree || gone(err) && !creates
	})
	spares := !slices.ContainsFunc(targets, func(t Target) bool { return !t.SparesIgnored })
	return w, slices.DeleteFunc(s.Refresh(ctx, w).Omissions, func(o Omission) bool {
		return o.Gap == Dependencies || o.ignored && spares
	})
}

// unwatched reports whether t is none of the user's work.
func (s *Store) unwatched(t Target) bool {
	within := func(folders ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return Path(folder).Holds(Path(s.Abs(t.Path))) })
	}
	return t.Path.InGit() || within(s.State) ||
		t.Path.Outside() && (within("/proc", "/sys") || t.Tree && within(s.Home+"/.cache", s.Home+"/Library/Caches"))
}

// beyond returns where a watch has to start, to hold what the scan does not hold of t.
func (sc *Scan) beyond(t Target, r reach) (starts []start) {
	for _, o := range sc.Omissions {
		switch {
		case t.SparesIgnored && o.ignored:
		case o.Path.Holds(t.Path):
			return []start{{t.Path, r}}
		case t.Tree && t.Path.Holds(o.Path) && o.Gap != Dependencies:
			below := r
			if slices.ContainsFunc(strings.Split(strings.TrimPrefix(string(o.Path), string(t.Path)+"/"), "/"), r.selects) {
				below.Only = nil
			}
			starts = append(starts, start{o.Path, below})
		}
	}
	return starts
}

// Refresh saves what has changed since the watch last looked.
func (s *Store) Refresh(ctx context.Context, watch *Watch) Result {
	if len(watch.Starts) == 0 {
		return Result{}
	}
	w := s.newWalk(ctx, decodeIndex(watch.Index))
	if w.index.damaged {
		w.index = decodeIndex(nil)
		watch.Index = nil
	}
	for _, st := range watch.Starts {
		if !w.start(s.Abs(st.Path), st.reach, watch.Index != nil) {
			w.add(&finding{entry: entry{path: st.Path, State: State{Kind: Special, Gap: Unreadable}}})
		}
	}
	w.finish()
	w.found = firstOfEach(w.found, func(f *finding) Path { return f.path }) // the starts may overlap
	outside := min(s.MaxSize, s.Used+s.MaxSize/8)                           // so that a call cannot crowd out the project's history
	w.keep(func(f *finding) int64 {
		if f.path.Outside() {
			return outside
		}
		return s.MaxSize
	})
	r := w.conclude()
	watch.Index = w.index.encode()
	return r
}

// Sums returns the objects that the watch relies on.
func (w *Watch) Sums() []Sum { return decodeIndex(w.Index).sums() }
