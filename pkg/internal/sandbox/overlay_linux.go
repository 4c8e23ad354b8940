package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// The store is the one file system that takes the command's writes. While the new root is
// built, it covers /dev, of which nothing else is copied.
const (
	storeDir    = "/dev"
	newRoot     = storeDir + "/root"
	skeletonDir = storeDir + "/skeleton"
)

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
		options := fmt.Sprintf("userxattr,lowerdir=%s,upperdir=%s,workdir=%s", pathOf(f), upper, work)
		err = mount("overlay", newRoot+dir, 0, options)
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
