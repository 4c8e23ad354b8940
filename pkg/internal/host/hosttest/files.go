//go:build hosts

package hosttest

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// Path makes a path absolute: "~/" is the rig's home, and a relative one is in its project.
func (r *Rig) Path(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(r.Home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Project, path)
}

// Exists reports whether there is a file at path.
func (r *Rig) Exists(path string) bool {
	_, err := os.Lstat(r.Path(path))
	return err == nil
}

// ReadFile returns a file's content.
func (r *Rig) ReadFile(path string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(path))
	r.check(err)
	return string(data)
}

// WriteFile writes a file, and makes its folder if need be.
func (r *Rig) WriteFile(path, content string) {
	r.t.Helper()
	path = r.Path(path)
	r.check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.check(os.WriteFile(path, []byte(content), 0o600))
}

// MergeJSON sets top-level keys of a JSON file, which need not exist, and keeps the others.
func (r *Rig) MergeJSON(path string, keys Object) {
	r.t.Helper()
	all := Object{}
	if r.Exists(path) {
		r.check(json.Unmarshal([]byte(r.ReadFile(path)), &all))
	}
	maps.Copy(all, keys)
	data, err := json.MarshalIndent(all, "", "  ")
	r.check(err)
	r.WriteFile(path, string(data)+"\n")
}

// Changes returns the project's short git status, which is empty if nothing was changed.
func (r *Rig) Changes() string {
	r.t.Helper()
	return r.Exec("git", "status", "--short", "--ignored").Must(r.t).Stdout
}
