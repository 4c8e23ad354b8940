package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Sum is the SHA-256 of an object, and its name.
type Sum [sha256.Size]byte

// MarshalText implements [encoding.TextMarshaler].
func (s Sum) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Sum) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(s)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(s[:], text)
	return err
}

// ErrDamaged reports an object that is missing, or no longer what was saved.
var ErrDamaged = errors.New("its copy in the store is missing or damaged")

// Cost is the space that a file takes on a common file system, its name included.
func Cost(size int64) int64 { return (size+4095)&^4095 + 128 }

func (s *Store) objects() string { return filepath.Join(s.Dir, "objects") }

func (s *Store) object(sum Sum) string { return s.Dir + "/objects/" + hex.EncodeToString(sum[:]) }

// Read returns the object with the given sum.
func (s *Store) Read(sum Sum) ([]byte, error) {
	content, err := readFile(s.object(sum), math.MaxInt32<<10)
	if err != nil || sha256.Sum256(content) != sum {
		return nil, ErrDamaged
	}
	return content, nil
}

// save stores content, unless the store would then be larger than limit.
//
// It writes in place and does not wait for the disk, since a checkpoint comes before every
// edit. So it trusts no object that exists already, and mends one that is damaged.
func (s *Store) save(content []byte, limit int64) (Sum, Gap) {
	sum := Sum(sha256.Sum256(content))
	s.writing[sum[0]].Lock()
	defer s.writing[sum[0]].Unlock()
	name, size := s.object(sum), int64(len(content))
	if stored, err := readFile(name, size); err == nil && bytes.Equal(stored, content) {
		return sum, NoGap
	}
	if gap := s.reserve(size, limit); gap != NoGap {
		return Sum{}, gap
	}
	if s.write(name, content) != nil {
		os.Remove(name)
		return Sum{}, Unwritable
	}
	return sum, NoGap
}

func (s *Store) write(name string, content []byte) error {
	const flags = unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC
	f, err := openAt(unix.AT_FDCWD, name, flags)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(s.objects(), 0o700) == nil {
		f, err = openAt(unix.AT_FDCWD, name, flags)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Close())
}

// Flush waits until the disk has the copies of what the changes overwrite.
func (s *Store) Flush(changes []Change) error {
	for _, c := range changes {
		if !c.Before.hasContent() || c.Before.Same(c.After) {
			continue
		}
		f, err := openAt(unix.AT_FDCWD, s.object(c.Before.Sum), unix.O_RDONLY)
		if err != nil {
			return err
		}
		// File.Sync would also empty the drive's cache on macOS, which takes 20 ms a file.
		if err := errors.Join(unix.Fsync(int(f.Fd())), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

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

// Objects returns the cost of each object.
func (s *Store) Objects() (map[Sum]int64, error) {
	entries, err := os.ReadDir(s.objects())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	costs := make(map[Sum]int64, len(entries))
	for _, e := range entries {
		var sum Sum
		if info, err := e.Info(); err == nil && sum.UnmarshalText([]byte(e.Name())) == nil {
			costs[sum] = Cost(info.Size())
		}
	}
	return costs, nil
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

// Remove deletes an object.
func (s *Store) Remove(sum Sum) error { return os.Remove(s.object(sum)) }

// openAt opens name in the folder dir. It follows no link in its last part, and waits for no pipe.
func openAt(dir int, name string, flags int) (*os.File, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(dir, name, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0o600)
	})
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

func statAt(dir int, name string, stat *unix.Stat_t) error {
	_, err := uninterrupted(func() (int, error) { return 0, unix.Fstatat(dir, name, stat, unix.AT_SYMLINK_NOFOLLOW) })
	return err
}

// uninterrupted repeats a system call that one of the runtime's signals cut short, as
// happens on network and FUSE file systems.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

// gone reports whether err says that nothing is at a path.
func gone(err error) bool { return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) }

var errTooLarge = errors.New("the file is too large")

// readFile returns the content of a regular file that has at most limit bytes.
func readFile(name string, limit int64) ([]byte, error) {
	f, err := openAt(unix.AT_FDCWD, name, unix.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, unix.EINVAL
	case info.Size() > limit:
		return nil, errTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if n, err := content.ReadFrom(io.LimitReader(f, limit+1)); err != nil || n <= limit {
		return content.Bytes(), err
	}
	return nil, errTooLarge
}

// readContent returns a file's content or a link's target.
func readContent(name string, kind Kind, limit int64) ([]byte, error) {
	if kind == Link {
		target, err := os.Readlink(name)
		return []byte(target), err
	}
	return readFile(name, limit)
}

// Replace gives the file at name new content, all at once.
func Replace(name string, content []byte) error {
	temp := filepath.Join(filepath.Dir(name), ".saving")
	if err := os.WriteFile(temp, content, 0o600); err != nil {
		os.Remove(temp)
		return err
	}
	return os.Rename(temp, name)
}

func readable(name string, kind Kind) bool {
	return kind == Link || unix.Access(name, unix.R_OK) == nil
}
