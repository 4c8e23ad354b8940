package checkpoint

import (
	"cmp"
	"slices"
)

// Result is what a scan or a watch found.
type Result struct {
	Changes   []Change
	Omissions []Omission
	// Vanished holds the dependency and build folders that are gone, of which there was no copy.
	Vanished []Path
	// Times holds when each path that was changed, and still exists, last changed, in seconds since 1970.
	Times map[Path]int64

	updated []*entry
}

// Omission is a path whose content the store does not hold.
type Omission struct {
	Path Path `json:"path"`
	Gap  Gap  `json:"gap"`
	// ignored says that git ignores it.
	ignored bool
}

// conclude brings the index up to date.
func (w *walk) conclude() Result {
	r := Result{Times: map[Path]int64{}}
	for _, f := range w.found {
		old := w.index.entries[f.path]
		c := Change{f.path, w.index.state(f.path), f.State}
		if (old != nil || f.listed) && c.matters() {
			if r.Changes = append(r.Changes, c); f.Kind != Absent {
				r.Times[f.path] = f.changed.Unix()
			}
		}
		if c.Before.Gap == Dependencies && c.After.Kind == Absent {
			r.Vanished = append(r.Vanished, f.path)
		}
		if f.forget {
			f.State = State{}
		}
		if f.Gap != NoGap {
			ignored := f.Gap == Ignored || f.ignores.Match(w.Abs(f.path), f.Kind == Folder)
			r.Omissions = append(r.Omissions, Omission{f.path, f.Gap, ignored})
		}
		if old == nil || old.State != f.State || old.racy != f.racy {
			w.index.set(&f.entry)
			r.updated = append(r.updated, &f.entry)
		}
	}
	sortByPath(r.Changes)
	slices.SortFunc(r.Omissions, func(a, b Omission) int { return cmp.Compare(a.Path, b.Path) })
	return r
}

// matters reports whether a user would call c a change. Sockets come and go, as do the
// folders of dependencies, and a new ignored folder is nothing that undo would remove.
func (c Change) matters() bool {
	void := func(s State) bool { return s.Kind == Absent || s.Kind == Special || s.Gap == Dependencies }
	switch {
	case c.Path == "." || c.Before.Same(c.After):
		return false
	case void(c.Before):
		return !void(c.After) && c.After.Gap != Ignored
	}
	return true
}
