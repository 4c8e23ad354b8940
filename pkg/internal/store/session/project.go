package session

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pmode/pmode/pkg/internal/store/project"
)

// A site is where a project is, and the key that its state is filed under.
//
// The key comes from the path where pmode first met the project, and never changes.
// It follows the directory through a rename. If the directory is deleted instead, it
// goes to the next one at that path, so that a fresh clone carries on from the old.
type site struct {
	key, root, fingerprint string
}

// siteFormat is the content of a site's file. Unlike JSON, it can hold any path.
const siteFormat = "1 %q %q\n"

// ProjectDir returns the folder for what belongs to the project at root, whichever
// session it uses. The folder need not exist yet.
func (s Store) ProjectDir(root string) string { return s.projectDir(s.site(root).key) }

func (s Store) projectDir(key string) string { return filepath.Join(s.Dir, "projects", key) }

// site finds the key of the project at root. It writes nothing.
func (s Store) site(root string) site {
	here := site{root: root, fingerprint: project.Fingerprint(root)}
	if here.fingerprint != "" {
		if last := s.lastSeen(s.lookUp(here.fingerprint)); last.fingerprint == here.fingerprint {
			here.key = last.key
			return here
		}
	}
	here.key = cmp.Or(s.lookUp(Digest(root)), fileName(filepath.Base(root), "root", root))
	for n := 1; s.lastSeen(here.key).movedFrom(root); n++ {
		here.key = fileName(filepath.Base(root), "root", root, strconv.Itoa(n))
	}
	return here
}

// now returns the project's root under its present name, if that can be found.
func (p site) now() string { return cmp.Or(project.Renamed(p.root, p.fingerprint), p.root) }

// movedFrom reports whether the project is known to be somewhere other than root.
func (p site) movedFrom(root string) bool { return p.root != "" && p.now() != root }

func (s Store) lookUp(name string) (key string) {
	return linkedKey(filepath.Join(s.Dir, "places", name))
}

// lastSeen returns the site that was recorded for a key, or else the zero site.
func (s Store) lastSeen(key string) site {
	if key == "" {
		return site{}
	}
	last := site{key: key}
	data, _ := os.ReadFile(filepath.Join(s.projectDir(key), "project")) // if it is lost, the next save records it again
	if _, err := fmt.Sscanf(string(data), siteFormat, &last.fingerprint, &last.root); err != nil {
		return site{}
	}
	return last
}

// record lets the project be found under its key, by its path and by its fingerprint.
func (s Store) record(p site) error {
	if p.key == "" || s.lastSeen(p.key) == p {
		return nil
	}
	dir := s.projectDir(p.key)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	errs := []error{link(filepath.Join(s.Dir, "places", Digest(p.root)), dir)}
	if p.fingerprint != "" {
		errs = append(errs, link(filepath.Join(s.Dir, "places", p.fingerprint), dir))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return replace(filepath.Join(dir, "project"), fmt.Appendf(nil, siteFormat, p.fingerprint, p.root))
}
