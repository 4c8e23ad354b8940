package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// maxCopy is the size up to which a file of the skeleton is a copy. A larger one is bound
// read-only, which shares its locks with the machine.
const maxCopy = 1 << 20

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
