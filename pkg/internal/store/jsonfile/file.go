package jsonfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

const lockWait = 5 * time.Second

// File is a JSON file on disk, which need not exist.
type File struct {
	Path  string
	Limit int64       // the most bytes it may hold
	Perm  fs.FileMode // its mode, if Update has to create it
}

// Read returns the file's content. It refuses what is too large before reading
// it, and a pipe or device, which might never end.
func (f File) Read() ([]byte, error) {
	file, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: f.Path, Err: errors.New("not a regular file")}
	case info.Size() > f.Limit:
		return nil, &fs.PathError{Op: "read", Path: f.Path, Err: f.tooLarge()}
	}
	return io.ReadAll(io.LimitReader(file, f.Limit))
}

func (f File) tooLarge() error {
	return fmt.Errorf("larger than the limit of %g MiB", float64(f.Limit)/(1<<20))
}

// Update parses the file, or an empty object if there is none, calls edit, and
// saves the result atomically if it differs. Concurrent updates take turns. The
// file keeps its mode, a symbolic link stays one, and after any error the file is
// as it was.
func (f File) Update(edit func(*Doc) error) error {
	if err := f.update(edit); err != nil {
		return fmt.Errorf("%s was not changed: %w", f.Path, err)
	}
	return nil
}

func (f File) update(edit func(*Doc) error) error {
	target, err := f.target()
	if err != nil {
		return err
	}
	unlock, err := lock(filepath.Dir(target))
	if err != nil {
		return err
	}
	defer unlock()

	raw, err := f.Read()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	doc, err := Parse(raw)
	if err != nil {
		return err
	}
	if err := edit(doc); err != nil {
		return err
	}
	switch after := doc.Bytes(); {
	case bytes.Equal(after, raw):
		return nil
	case !bytes.HasSuffix(raw, doc.source):
		return errors.New("it is not UTF-8: save it as UTF-8, or make the change by hand")
	case int64(len(after)) > f.Limit:
		return fmt.Errorf("it would be %w", f.tooLarge())
	default:
		return renameio.WriteFile(target, after, f.Perm, renameio.WithTempDir(filepath.Dir(target)))
	}
}

// target returns the file to replace, having made its directory if it is new.
func (f File) target() (string, error) {
	if _, err := os.Lstat(f.Path); errors.Is(err, fs.ErrNotExist) {
		// Whoever may read the file may also enter its directory.
		return f.Path, os.MkdirAll(filepath.Dir(f.Path), f.Perm|f.Perm&0o444>>2)
	}
	return filepath.EvalSymlinks(f.Path)
}

// lock locks a directory: a save replaces the file itself, and a lock file would
// litter someone else's folder.
func lock(dir string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	l := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if _, err := l.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock its directory within %v: %w", lockWait, err)
	}
	return func() { _ = l.Close() }, nil
}

// Bytes returns the content of the file with the edits so far. It is nil for a
// file that does not exist and has not been edited.
func (d *Doc) Bytes() []byte {
	if !d.edited {
		return d.raw
	}
	mark, isUTF8 := bytes.CutSuffix(d.raw, d.source)
	if !isUTF8 {
		return d.text
	}
	return slices.Concat(mark, d.text)
}
