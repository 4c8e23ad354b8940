package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pmode/pmode/pkg/internal/store/project"
	"github.com/pmode/pmode/pkg/internal/text"
)

// Untrusted is a project file with settings that wait for the user's trust.
type Untrusted struct {
	Path    string      `json:"path"`
	Loosens []Loosening `json:"loosens"`
	content []byte      // what Loosens was read from
}

// Loosening is a setting, or an entry of a list, that could let more through.
type Loosening struct {
	Line  int    `json:"line"`
	Key   string `json:"key"`
	Value string `json:"value"`
}

// String returns the whole setting on one line, safe for a terminal.
func (l Loosening) String() string {
	return text.Line(fmt.Sprintf("line %d: %s: %s", l.Line, l.Key, l.Value))
}

// Untrusted returns the project's files that would loosen the policy if trusted.
func (l Loader) Untrusted() []Untrusted {
	_, untrusted := l.load()
	return untrusted
}

// Trust accepts the content that u was read from. If the file has changed since,
// it stays untrusted.
func (l Loader) Trust(u Untrusted) error {
	marker := l.marker(u.Path, u.content)
	err := os.MkdirAll(filepath.Dir(marker), 0o700)
	if err == nil {
		err = os.WriteFile(marker, nil, 0o600)
	}
	if err = cmp.Or(err, l.rememberKey()); err != nil {
		return fmt.Errorf("cannot record that %s is trusted: %w", u.Path, err)
	}
	return nil
}

// Revoke forgets every version of the project's files that was trusted.
func (l Loader) Revoke() error { return os.RemoveAll(l.trustDir()) }

func (l Loader) trusts(path string, content []byte) bool {
	// With a relative StateDir, a project could bring its own markers.
	return filepath.IsAbs(l.StateDir) && exists(l.marker(path, content))
}

// marker names the empty file that stands for one trusted version of a file. Work
// trees can hold different versions at once, and adding one needs no lock.
func (l Loader) marker(path string, content []byte) string {
	// Wherever in the repository a file is, it counts as the one of its name at the root.
	atRoot := filepath.Join(l.Root, filepath.Base(filepath.Dir(path)), filepath.Base(path))
	return filepath.Join(l.trustDir(), hash(strings.TrimPrefix(atRoot, filepath.Clean(l.Root))+"\x00"+string(content)))
}

func (l Loader) trustDir() string { return filepath.Join(l.StateDir, "trust", l.repositoryKey()) }

// repositoryKey is shared by the repository's work trees. It comes from the path where
// pmode first knew the repository, which a link remembers through a rename.
func (l Loader) repositoryKey() string {
	if key, err := os.Readlink(l.keyLink()); err == nil {
		return filepath.Base(key)
	}
	return hash(project.Repository(l.Root))
}

// keyLink returns the path of that link, or "" if the repository has no fingerprint.
func (l Loader) keyLink() string {
	fingerprint := project.Fingerprint(cmp.Or(l.mainWorkTree(), project.Repository(l.Root)))
	if fingerprint == "" {
		return ""
	}
	return filepath.Join(l.StateDir, "trust", fingerprint)
}

func (l Loader) rememberKey() error {
	link := l.keyLink()
	if link == "" {
		return nil
	}
	err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(l.repositoryKey(), link))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}
