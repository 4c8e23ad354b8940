package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// tempName is where a file is written before it takes its place. It is fixed, so that the
// next run finds what a killed one left.
const tempName = ".pmode-restoring"

var errChanged = errors.New("it changed while pmode was at work")

// Apply makes the changes that [Changes] returned. Each file is replaced in one step, so a
// kill leaves it as it was or as it should be. It goes on after a failure, and returns all.
func (s *Store) Apply(changes []Change) error {
	var errs []error
	do := func(c Change, action func(spot, Change) error) {
		if err := s.in(c, action); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", c.Path, err))
		}
	}
	for _, c := range slices.Backward(changes) {
		do(c, spot.clear)
	}
	for _, c := range changes {
		if c.After.Kind != Absent {
			do(c, spot.create)
		}
	}
	// Last, since a folder's own permissions may forbid filling it.
	for _, c := range slices.Backward(changes) {
		if c.After.Kind == Folder && !c.Before.Same(c.After) {
			do(c, spot.setPerm)
		}
	}
	return errors.Join(errs...)
}

// spot is a name in an open folder. Whatever is done there follows no link.
type spot struct {
	*Store
	dir  int // or -1 if the folder is gone
	name string
}

// in runs action at the spot of a change. A folder that is read-only is unlocked meanwhile.
func (s *Store) in(c Change, action func(spot, Change) error) error {
	at := spot{s, -1, filepath.Base(string(c.Path))}
	dir, err := s.openParent(c.Path)
	if gone(err) || errors.Is(err, unix.ELOOP) {
		return action(at, c)
	} else if err != nil {
		return err
	}
	defer dir.Close()
	at.dir = int(dir.Fd())
	var stat unix.Stat_t
	if err = action(at, c); !errors.Is(err, fs.ErrPermission) || unix.Fstat(at.dir, &stat) != nil {
		return err
	}
	perm := uint32(stateOf(&stat).Perm)
	if unix.Fchmod(at.dir, perm|0o700) != nil {
		return err
	}
	return errors.Join(action(at, c), unix.Fchmod(at.dir, perm))
}

// openParent opens the folder above p one name at a time, so that no link is followed.
func (s *Store) openParent(p Path) (*os.File, error) {
	const flags = unix.O_RDONLY | unix.O_DIRECTORY
	start := s.Root
	if p.Outside() {
		start = "/"
	}
	dir, err := openAt(unix.AT_FDCWD, start, flags)
	if err != nil {
		return nil, err
	}
	names := strings.Split(strings.TrimPrefix(string(p), "/"), "/")
	var through string // folders that may be passed but not opened, as /home often is
	for _, name := range names[:len(names)-1] {
		next, err := openAt(int(dir.Fd()), through+name, flags)
		if errors.Is(err, fs.ErrPermission) {
			through += name + "/"
			continue
		}
		if dir.Close(); err != nil {
			return nil, err
		}
		dir, through = next, ""
	}
	if through != "" {
		return nil, errors.Join(unix.EACCES, dir.Close())
	}
	return dir, nil
}

// clear removes what is to go, or cannot be replaced in one step.
func (at spot) clear(c Change) error {
	if at.dir < 0 {
		return nil
	}
	_ = unix.Unlinkat(at.dir, tempName, 0) // mostly there is none
	switch {
	case c.Before.Kind == Absent || c.After.Kind != Absent && (c.Before.Kind == Folder) == (c.After.Kind == Folder):
		return nil
	case c.Before.Kind == Folder:
		err := unix.Unlinkat(at.dir, at.name, unix.AT_REMOVEDIR)
		if c.After.Kind == Absent && (errors.Is(err, unix.ENOTEMPTY) || errors.Is(err, unix.EEXIST) || gone(err)) {
			return nil // what others put in it keeps it
		}
		return err
	}
	if exists, err := at.expect(c); err != nil || !exists {
		return err
	}
	return unix.Unlinkat(at.dir, at.name, 0)
}

// expect checks that nothing would be lost: the spot is empty, or holds what was saved of it.
func (at spot) expect(c Change) (exists bool, err error) {
	var stat unix.Stat_t
	if err := statAt(at.dir, at.name, &stat); gone(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if kind := stateOf(&stat).Kind; kind == c.Before.Kind && c.Before.hasContent() {
		content, err := readContent(at.Abs(c.Path), kind, c.Before.Size)
		if err == nil && sha256.Sum256(content) == c.Before.Sum {
			return true, nil
		}
	}
	return true, errChanged
}

func (at spot) create(c Change) error {
	if at.dir < 0 {
		return errors.New("its folder is gone")
	}
	// Where case does not count, removing one name may have taken another that was right.
	var stat unix.Stat_t
	exists := statAt(at.dir, at.name, &stat) == nil
	if exists && (c.Before.Same(c.After) || c.After.Kind == Folder && stateOf(&stat).Kind == Folder) {
		return nil
	}
	if c.After.Kind == Folder {
		return unix.Mkdirat(at.dir, at.name, 0o700)
	}
	err := at.writeTemp(c.After)
	if err == nil {
		_, err = at.expect(c)
	}
	if err == nil {
		err = unix.Renameat(at.dir, tempName, at.dir, at.name)
	}
	if err != nil {
		_ = unix.Unlinkat(at.dir, tempName, 0) // the next run tries again
	}
	return err
}

func (at spot) writeTemp(want State) error {
	content, err := at.Read(want.Sum)
	if err != nil {
		return err
	}
	if want.Kind == Link {
		return unix.Symlinkat(string(content), at.dir, tempName)
	}
	f, err := openAt(at.dir, tempName, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		return err
	}
	if _, err = f.Write(content); err != nil {
		return errors.Join(errors.Unwrap(err), f.Close())
	}
	return errors.Join(unix.Fchmod(int(f.Fd()), uint32(want.Perm)), f.Close())
}

func (at spot) setPerm(c Change) error {
	var stat unix.Stat_t
	if at.dir < 0 || statAt(at.dir, at.name, &stat) != nil || stateOf(&stat).Kind != Folder {
		return nil // create has said why
	}
	return unix.Fchmodat(at.dir, at.name, uint32(c.After.Perm), 0)
}
