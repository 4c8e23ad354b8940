package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// mask mounts something empty over each secret, under every name that it has.
func (t *tree) mask(m masks) error {
	const empty = storeDir + "/empty"
	err := errors.Join(os.MkdirAll(empty+"/folder", 0o700), os.WriteFile(empty+"/file", nil, 0o600), bind(empty, empty))
	if err != nil {
		return err
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, empty, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
		return err
	}
	for i, path := range convert[string](slices.Concat(m.Blank, m.Hidden)) {
		folder := empty + "/folder"
		if i < len(m.Blank) {
			folder = storeDir + "/blank" + strconv.Itoa(i)
			if err := os.Mkdir(folder, 0o700); err != nil {
				return err
			}
		}
		if !filepath.IsAbs(path) || within(path, string(t.Dir)) {
			return fmt.Errorf("%s is relative, or holds the working directory", path)
		}
		for _, name := range append(t.mounts.aliases(path), path) {
			t.unseen = append(t.unseen, name)
			if err := maskWith(folder, empty+"/file", name); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func maskWith(folder, file, path string) error {
	switch info, err := os.Lstat(newRoot + path); {
	// What this process cannot reach with its capabilities, the command cannot without them.
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, unix.ENOTDIR), errors.Is(err, fs.ErrPermission):
		return nil
	case err != nil:
		return err
	case info.Mode().Type() == fs.ModeSymlink:
		return errors.New("it is a symbolic link")
	case ignoresCase(path):
		return errors.New("its file system ignores case, so another spelling would uncover it")
	case info.IsDir():
		return bind(folder, newRoot+path)
	}
	return bind(file, newRoot+path)
}

// ignoresCase reports whether a name on the way to path has other spellings, as on a Windows
// drive in WSL. An overlay takes each for another file.
func ignoresCase(path string) bool {
	for ; path != "/"; path = filepath.Dir(path) {
		dir, name := filepath.Split(path)
		other := strings.ToUpper(name)
		if other == name {
			other = strings.ToLower(name)
		}
		if twin, err := os.Lstat(dir + other); err == nil && other != name {
			if info, err := os.Lstat(path); err != nil || os.SameFile(info, twin) {
				return true
			}
		}
	}
	return false
}
