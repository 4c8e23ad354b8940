package checkpoint

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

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

func readable(name string, kind Kind) bool {
	return kind == Link || unix.Access(name, unix.R_OK) == nil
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
