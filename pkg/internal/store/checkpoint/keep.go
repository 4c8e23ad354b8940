package checkpoint

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// largeFile is the size from which a file is unlikely to be someone's typing.
const largeFile = 1 << 20

// Omission is a path whose content the store does not hold.
type Omission struct {
	Path Path `json:"path"`
	Gap  Gap  `json:"gap"`
	// ignored says that git ignores it.
	ignored bool
}

// keep saves the content of what the walk found, until the time is up. Small files come first,
// and of those the newest, since they are the least likely to be in git. The store may grow to
// the size that limit returns for each, in that order.
func (w *walk) keep(limit func(*finding) int64) {
	files := slices.DeleteFunc(slices.Clone(w.found), func(f *finding) bool { return !f.hasContent() || f.Sum != Sum{} })
	slices.SortFunc(files, func(a, b *finding) int {
		return cmp.Or(cmp.Compare(max(a.Size, largeFile), max(b.Size, largeFile)), b.changed.Compare(a.changed))
	})
	limits := make([]int64, len(files))
	for i, f := range files {
		limits[i] = limit(f)
	}
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
			files[i].Gap = w.keepFile(files[i], limits[i])
		}
	}
	var running sync.WaitGroup
	for range min(workers(), len(files)) - 1 {
		running.Go(work)
	}
	work()
	running.Wait()
}

func (w *walk) keepFile(f *finding, limit int64) (gap Gap) {
	old := w.index.state(f.path)
	switch {
	case f.Size > w.MaxFile:
		return TooLarge
	case limit == 0:
		return NoRoom
	case w.Dry && !readable(w.Abs(f.path), f.Kind):
		return Unreadable
	case w.Dry:
		return w.reserve(f.Size, limit)
	// What was read too soon after a change is checked once more, however late it is.
	case w.ctx.Err() != nil && (old.Stamp != f.Stamp || !old.Held()):
		return NoTime
	}
	f.racy = racy(f.changed)
	content, err := readContent(w.Abs(f.path), f.Kind, w.MaxFile)
	switch {
	case errors.Is(err, errTooLarge):
		return TooLarge
	case gone(err):
		f.State = State{}
		return NoGap
	case err != nil:
		return Unreadable
	}
	f.Size = int64(len(content))
	f.Sum, gap = w.save(content, limit)
	return gap
}

// Result is what a scan or a watch found.
type Result struct {
	Changes   []Change
	Omissions []Omission
	// Times holds when each path that was changed, and still exists, last changed, in seconds since 1970.
	Times map[Path]int64

	updated []*entry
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
		if f.forget {
			f.State = State{}
		}
		if f.Gap != NoGap {
			ignored := f.Gap == Ignored || f.ignores.match(w.Abs(f.path), f.Kind == Folder)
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
