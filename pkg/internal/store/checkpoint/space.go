package checkpoint

import (
	"errors"
	"io/fs"
	"math"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Cost is the space that a file takes on a common file system, its name included.
func Cost(size int64) int64 { return (size+4095)&^4095 + 128 }

// reserve counts an object against the limit and against the disk, which it must not fill.
func (s *Store) reserve(size, limit int64) Gap {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.free == nil {
		s.free = new(freeSpace(s.Dir))
	}
	switch cost := Cost(size); {
	case cost > *s.free && !s.urgent:
		return Unwritable
	case s.Used+cost > limit:
		return NoRoom
	default:
		s.Used, *s.free = s.Used+cost, *s.free-cost
		return NoGap
	}
}

// freeSpace returns how much may be written in dir, which need not exist yet.
func freeSpace(dir string) int64 {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); errors.Is(err, fs.ErrNotExist) {
		return freeSpace(filepath.Dir(dir))
	} else if err != nil || disk.Blocks == 0 {
		return math.MaxInt64 // it does not say, so writing will tell
	}
	block := int64(disk.Bsize) //nolint:unconvert // it is narrower on macOS
	return int64(disk.Bavail)*block - min(int64(disk.Blocks)*block/20, 256<<20)
}

// share returns the limits that keep room for what matters most, the next edit of a small
// file. The project's present content may take half of the store, and an eighth more for such
// edits; the rest is for its past. Large files cannot take the last eighth.
func (w *walk) share() func(*finding) int64 {
	var present int64
	for _, e := range w.index.entries {
		if e.hasContent() && e.Held() {
			present += Cost(e.Size)
		}
	}
	for _, f := range w.found {
		if old := w.index.state(f.path); old.hasContent() && old.Held() {
			present -= Cost(old.Size)
		}
	}
	return func(f *finding) int64 {
		old, share := w.index.state(f.path), w.MaxSize/2
		if edited := f.listed && f.Stamp != old.Stamp; edited && f.Size < largeFile || old.hasContent() && old.Held() {
			share += w.MaxSize / 8
		}
		if f.Size > w.MaxFile || present+Cost(f.Size) > share {
			return 0
		}
		if present += Cost(f.Size); f.Size < largeFile {
			return w.MaxSize
		}
		return w.MaxSize / 8 * 7
	}
}

// Size returns the space that the store takes, as far as it can be read.
func (s *Store) Size() (size int64) {
	_ = filepath.WalkDir(s.Dir, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			if info, err := e.Info(); err == nil {
				size += Cost(info.Size())
			}
		}
		return nil
	})
	return size
}
