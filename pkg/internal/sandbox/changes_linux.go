package sandbox

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// layers is what is left of a sandbox whose processes are dead.
type layers struct {
	store   *os.File
	project string
	dirs    []string // where each layer was mounted
	unseen  []string // what the command could not read, and so must not learn from a patch
}

// Close frees the memory that holds the command's writes.
func (r *Result) Close() error { return r.layers.store.Close() }

// Changes returns what the command would have changed in the project, in the order of the paths.
func (r *Result) Changes() ([]Change, error) {
	c := comparison{layers: r.layers}
	var errs []error
	for i, dir := range c.dirs {
		upper := upperDir(pathOf(c.store), i)
		if dir == "/" && !slices.Contains(c.dirs, c.project) { // the project is part of the skeleton
			dir, upper = c.project, upper+c.project
		}
		if within(c.project, dir) && version(upper) != nil {
			errs = append(errs, c.compare(dir, &File{Mode: fs.ModeDir, path: dir}, version(upper), false))
		}
	}
	slices.SortFunc(c.changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return c.changes, errors.Join(errs...)
}

// comparison walks an upper layer and the real files in step. It follows no link on either
// side, because the command chose every name.
type comparison struct {
	layers
	changes []Change
}

// compare records how the real path differs from its version in an upper layer. Replaced
// says that a folder above was made anew, so that the layer holds all that is left of it.
func (c *comparison) compare(path string, before, after *File, replaced bool) error {
	if slices.ContainsFunc(c.unseen, func(unseen string) bool { return within(unseen, path) }) {
		return nil
	}
	if after != nil && after.Mode.Type() != fs.ModeSymlink {
		if err := os.Chmod(after.path, 0o700); err != nil { // the command may have locked its owner out
			return err
		}
	}
	replaced = replaced || !isDir(after) || isOpaque(after.path)
	names, err := namesIn(after)
	if replaced {
		gone, errGone := namesIn(before)
		names, err = append(names, gone...), cmp.Or(err, errGone)
	}
	if len(names) > 0 || isDir(before) && isDir(after) {
		c.record(path, unlessDir(before), unlessDir(after))
	} else {
		c.record(path, before, after)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		err = cmp.Or(err, c.compare(filepath.Join(path, name), child(before, name), child(after, name), replaced))
	}
	return err
}

func (c *comparison) record(path string, before, after *File) {
	if !same(before, after) {
		c.changes = append(c.changes, Change{strings.TrimPrefix(path[len(c.project):], "/"), before, after})
	}
}

// version returns nil for all but files, folders and links. An overlay marks a deletion with a device.
func version(path string) *File {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		return nil
	}
	return &File{Mode: info.Mode(), Size: info.Size(), path: path}
}

func child(dir *File, name string) *File {
	if !isDir(dir) {
		return nil
	}
	return version(dir.path + "/" + name)
}

func namesIn(dir *File) ([]string, error) {
	if !isDir(dir) {
		return nil, nil
	}
	f, err := os.Open(dir.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(0)
}

func isDir(f *File) bool { return f != nil && f.Mode.IsDir() }

func unlessDir(f *File) *File {
	if isDir(f) {
		return nil
	}
	return f
}

// isOpaque reports whether a folder of an upper layer hides the real one altogether.
func isOpaque(dir string) bool {
	var value [1]byte
	_, err := unix.Getxattr(dir, "user.overlay.opaque", value[:])
	return err == nil && value[0] == 'y'
}
