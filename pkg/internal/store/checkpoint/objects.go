package checkpoint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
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

// Share gives the store every object of another, which keeps them too.
func (s *Store) Share(other *Store) error {
	objects, err := other.Objects()
	if err = cmp.Or(err, os.MkdirAll(s.objects(), 0o700)); err != nil {
		return err
	}
	for sum := range objects {
		if os.Link(other.object(sum), s.object(sum)) == nil {
			continue
		}
		// The store has one already, which may be damaged, or else its disk has no hard links.
		if content, err := other.Read(sum); err == nil {
			if _, gap := s.save(content, math.MaxInt64); gap != NoGap {
				return errors.New(gap.String())
			}
		}
	}
	return nil
}

// Remove deletes an object.
func (s *Store) Remove(sum Sum) error { return os.Remove(s.object(sum)) }
