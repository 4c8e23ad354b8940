package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The store is the one file system that takes the command's writes. While the new root is
// built, it covers /dev, of which nothing else is copied.
const (
	storeDir    = "/dev"
	newRoot     = storeDir + "/root"
	skeletonDir = storeDir + "/skeleton"
)

// maxCopy is the size up to which a file of the skeleton is a copy. A larger one is bound
// read-only, which shares its locks with the machine.
const maxCopy = 1 << 20

// tree rebuilds the machine's files from overlays. Unlike a read-only mount, an overlay
// shows inodes of its own, so sockets, FIFOs and locks lead nowhere.
//
// An unprivileged overlay cannot have a mount beneath its lower folder. Folders that have
// one are recreated in a skeleton, which is the lower layer of the root.
type tree struct {
	orders
	mounts   mountTable
	branches map[string][]string
	store    *os.File
	devices  *os.File // the machine's /dev

	leaves []string // the folders that get an overlay
	bound  []string // the files that are too large to copy

	layers []string // where overlays are mounted, by their number in the store
	unseen []string // what is hidden or left out
}

func (t *tree) overlay() (err error) {
	if t.mounts, err = readMounts(); err != nil {
		return err
	}
	t.branches = t.mounts.branches()
	if err := t.mountStore(); err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(newRoot, 0o755), t.recreate("", 0o755)); err != nil {
		return err
	}
	if err := t.addLayer(skeletonDir, "/"); err != nil {
		return err
	}
	for _, file := range t.bound {
		if bind(file, newRoot+file) != nil {
			t.unseen = append(t.unseen, file)
		}
	}
	for _, dir := range t.leaves {
		if err := t.cover(dir); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) mountStore() (err error) {
	if t.devices, err = os.OpenFile("/dev", unix.O_PATH, 0); err != nil {
		return err
	}
	options := "mode=0700"
	if t.Space > 0 {
		options += ",size=" + strconv.FormatInt(t.Space, 10)
	}
	if err := mount("tmpfs", storeDir, 0, options); err != nil {
		return err
	}
	t.store, err = os.OpenFile(storeDir, unix.O_PATH, 0)
	return err
}

// recreate copies one folder into the skeleton. The root's name is "".
func (t *tree) recreate(dir string, mode fs.FileMode) error {
	if err := mkdir(skeletonDir+dir, mode); err != nil {
		return err
	}
	for _, name := range t.list(dir) {
		if err := t.recreateEntry(dir + "/" + name); err != nil {
			return err
		}
	}
	return nil
}

// list returns the names in a folder. Where it cannot be read, they are those that lead to
// a mount or to the project.
func (t *tree) list(dir string) []string {
	if !t.mounts.isKernel(dir + "/") {
		if entries, err := os.ReadDir(dir + "/"); err == nil {
			names := make([]string, len(entries))
			for i, e := range entries {
				names[i] = e.Name()
			}
			return names
		}
	}
	names := t.branches[dir]
	if rest, ok := strings.CutPrefix(string(t.Project), dir+"/"); ok && !t.mounts.isKernel(dir+"/") {
		if name, _, _ := strings.Cut(rest, "/"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (t *tree) recreateEntry(path string) error {
	if slices.Contains(kernelFolders(), path) {
		t.unseen = append(t.unseen, path)
		return os.Mkdir(skeletonDir+path, 0o755)
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil: // it is gone, or out of this user's reach
	case info.IsDir() && t.branches[path] != nil:
		return t.recreate(path, info.Mode())
	case t.mounts.isKernel(path):
	case info.IsDir():
		t.leaves = append(t.leaves, path)
		return mkdir(skeletonDir+path, info.Mode())
	case info.Mode().Type() == fs.ModeSymlink:
		if target, err := os.Readlink(path); err == nil {
			return os.Symlink(target, skeletonDir+path)
		}
	case info.Mode().IsRegular() && info.Size() > maxCopy:
		t.bound = append(t.bound, path)
		return os.WriteFile(skeletonDir+path, nil, 0o400)
	case info.Mode().IsRegular():
		if r, err := openRegular(path); err == nil {
			defer r.Close()
			return copyFile(skeletonDir+path, r, info)
		}
	}
	t.unseen = append(t.unseen, path)
	return nil
}

func copyFile(path string, from io.Reader, info fs.FileInfo) error {
	w, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, from)
	return errors.Join(err, w.Chmod(info.Mode().Perm()), w.Close(), os.Chtimes(path, time.Time{}, info.ModTime()))
}

// cover puts an overlay on a leaf, and further ones on the folders in it that must be
// writable. A leaf that overlayfs refuses stays empty, unless the project needs it.
func (t *tree) cover(leaf string) error {
	project := string(t.Project)
	dirs := append(convert[string](t.Writable), project, leaf)
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if !within(leaf, dir) {
			continue
		}
		switch err := t.addLayer(dir, dir); {
		case err == nil:
		case dir == project || dir == leaf && within(dir, project):
			return err
		case dir == leaf:
			t.unseen = append(t.unseen, leaf)
			return nil
		}
	}
	return nil
}

// addLayer shows the folder lower at dir in the new root.
func (t *tree) addLayer(lower, dir string) error {
	// With a link on the way, the overlay could show another place than its name says.
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, lower, &how)
	if err != nil {
		return &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	f := os.NewFile(uintptr(fd), lower)
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	upper := upperDir(storeDir, len(t.layers))
	work := upper + ".work"
	err = errors.Join(mkdir(upper, info.Mode()), os.Mkdir(work, 0o700))
	if err == nil {
		err = mount("overlay", newRoot+dir, 0, fmt.Sprintf("userxattr,lowerdir=%s,upperdir=%s,workdir=%s", pathOf(f), upper, work))
	}
	if err != nil {
		return errors.Join(fmt.Errorf("%s: %w", dir, err), os.RemoveAll(upper), os.RemoveAll(work))
	}
	t.layers = append(t.layers, dir)
	return nil
}

func upperDir(store string, layer int) string { return store + "/" + strconv.Itoa(layer) }

// mkdir makes a folder with exactly this mode, whatever the umask.
func mkdir(path string, mode fs.FileMode) error {
	if err := os.Mkdir(path, 0o700); err != nil {
		return err
	}
	return os.Chmod(path, mode&(fs.ModePerm|fs.ModeSticky))
}

// mount makes a new file system, on which devices do not work unless it is for terminals.
func mount(kind, target string, flags uintptr, options string) error {
	if kind != "devpts" {
		flags |= unix.MS_NODEV
	}
	return os.NewSyscallError("mount "+kind, unix.Mount(kind, target, kind, flags|unix.MS_NOSUID, options))
}

// bind shows source at target too, read-only if source is.
func bind(source, target string) error {
	return os.NewSyscallError("bind", unix.Mount(source, target, "", unix.MS_BIND, ""))
}
