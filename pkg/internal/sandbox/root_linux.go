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

// kernelFolders are made afresh. The machine's own lead to its devices and processes.
func kernelFolders() []string { return []string{"/dev", "/proc", "/sys"} }

func (t *tree) addKernelFolders() error {
	// Root can write most of /proc/sys and /sys without any capability.
	if err := mountLike("proc", "/proc"); err != nil {
		return err
	}
	_ = mountLike("sysfs", "/sys") // where a part of it is covered it stays empty, and programs cope
	return t.addDevices()
}

// mountLike mounts a read-only proc or sysfs. The kernel insists that it keep access
// times as the machine's own does, and in WSL that is not the default.
func mountLike(kind, dir string) error {
	var own unix.Statfs_t
	if err := unix.Statfs(dir, &own); err != nil {
		return err
	}
	flags := uintptr(own.Flags)&(unix.ST_NOATIME|unix.ST_NODIRATIME) | unix.MS_RDONLY | unix.MS_NOEXEC
	if own.Flags&(unix.ST_NOATIME|unix.ST_RELATIME) == 0 {
		flags |= unix.MS_STRICTATIME
	}
	return mount(kind, newRoot+dir, flags, "")
}

func (t *tree) addDevices() error {
	const own, dev = storeDir + "/dev", newRoot + "/dev"
	defer t.devices.Close()
	if err := errors.Join(mkdir(own, 0o755), mkdir(own+"/pts", 0o755), mkdir(own+"/shm", 0o777|fs.ModeSticky)); err != nil {
		return err
	}
	errs := []error{bind(own, dev), mount("devpts", dev+"/pts", unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=0620")}
	// The last is the controlling terminal, which can only be one that was made inside.
	for _, name := range []string{"/null", "/zero", "/full", "/random", "/urandom", "/tty"} {
		errs = append(errs, os.WriteFile(dev+name, nil, 0o600), bind(pathOf(t.devices)+name, dev+name))
	}
	for name, target := range map[string]string{
		"/ptmx": "pts/ptmx", "/fd": "/proc/self/fd", "/stdin": "fd/0", "/stdout": "fd/1", "/stderr": "fd/2",
	} {
		errs = append(errs, os.Symlink(target, dev+name))
	}
	return errors.Join(errs...)
}

// mask mounts something empty over each secret, under every name that it has.
func (t *tree) mask(m masks) error {
	const empty = storeDir + "/empty"
	err := errors.Join(os.Mkdir(empty, 0o700), os.Mkdir(empty+"/folder", 0o700), os.WriteFile(empty+"/file", nil, 0o600), bind(empty, empty))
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

// enter makes the new root the only one, and goes to the working directory in it.
func (t *tree) enter() error {
	if err := os.Chdir(newRoot); err != nil {
		return err
	}
	// This stacks the old root on the new one, from where it can be detached.
	if err := unix.PivotRoot(".", "."); err != nil {
		return os.NewSyscallError("pivot_root", err)
	}
	if err := unix.Unmount(".", unix.MNT_DETACH); err != nil {
		return os.NewSyscallError("umount", err)
	}
	return os.Chdir(string(t.Dir))
}
