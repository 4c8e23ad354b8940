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
