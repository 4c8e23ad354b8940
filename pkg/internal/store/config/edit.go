package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/pmode/pmode/pkg/internal/policy/rules"
	"github.com/pmode/pmode/pkg/internal/store/jsonfile"
)

// Scope names one of the files that pmode edits.
type Scope string

// The scopes, weakest first.
const (
	User    Scope = "user"
	Project Scope = "project" // checked in
	Local   Scope = "local"   // kept out of git
)

// Path returns the file of a scope.
func (l Loader) Path(s Scope) string {
	switch s {
	case Project:
		return filepath.Join(l.Root, ".pmode", "config.json")
	case Local:
		return filepath.Join(l.Root, ".pmode", "config.local.json")
	}
	dir := l.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(l.Home, ".config")
	}
	return filepath.Join(dir, "pmode", "config.json")
}

// Edit is the result of changing a file.
type Edit struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"` // false if there was nothing to do
	// Trusted is false for a project file that only tightens until `pmode trust`.
	Trusted bool `json:"trusted"`
}

// AddRule adds a rule to the list "allow", "ask" or "deny", unless it is there.
func (l Loader) AddRule(s Scope, list, rule string) (Edit, error) {
	rule = strings.TrimSpace(rule)
	if err := (rules.Rule{Raw: rule}).Check(); err != nil {
		return Edit{}, fmt.Errorf("%q is not a rule: %w", rule, err)
	}
	if err := checkList(list); err != nil {
		return Edit{}, err
	}
	return l.edit(s, func(doc *jsonfile.Doc) error {
		// A list of the wrong type is left to Append, which can say where it is.
		var present []json.RawMessage
		if doc.Get(&present, "permissions", list) == nil && slices.ContainsFunc(present, isRule(rule)) {
			return nil
		}
		return doc.Append(rule, "permissions", list)
	})
}

// RemoveRule takes a rule out of the list "allow", "ask" or "deny", if it is there.
func (l Loader) RemoveRule(s Scope, list, rule string) (Edit, error) {
	if err := checkList(list); err != nil || !exists(l.Path(s)) {
		return Edit{Path: l.Path(s), Trusted: true}, err
	}
	return l.edit(s, func(doc *jsonfile.Doc) error {
		_, err := doc.Remove(isRule(rule), "permissions", list)
		return err
	})
}

func checkList(list string) error {
	if list != "allow" && list != "ask" && list != "deny" {
		return fmt.Errorf("%q is not a list of rules: use allow, ask or deny", list)
	}
	return nil
}

func isRule(rule string) func(json.RawMessage) bool {
	return func(entry json.RawMessage) bool {
		return strings.TrimSpace(hujson.Literal(entry).String()) == strings.TrimSpace(rule)
	}
}

// SetModel sets the reviewer's model, "host" or "provider/id", or with "" switches the
// reviewer off. A stronger source may still override it.
func (l Loader) SetModel(s Scope, model string) (Edit, error) {
	if _, err := parseModel(hujson.String(model)); err != nil {
		return Edit{}, fmt.Errorf("%q is not a model: it %w", model, err)
	}
	return l.edit(s, func(doc *jsonfile.Doc) error { return doc.Set(model, "autoMode", "classifierModel") })
}

// edit changes a file. The new content is trusted only if the old was, or there
// was none: otherwise adding one rule would accept all that a stranger put there.
func (l Loader) edit(s Scope, change func(*jsonfile.Doc) error) (Edit, error) {
	e := Edit{Path: l.Path(s)}
	inProject := s == Project || s == Local
	file := jsonfile.File{Path: e.Path, Limit: maxSize, Perm: 0o600}
	if inProject {
		file.Perm = 0o644
	}
	err := file.Update(func(doc *jsonfile.Doc) error {
		before, absent := doc.Bytes(), !exists(e.Path)
		if err := change(doc); err != nil {
			return err
		}
		e.Changed = !slices.Equal(before, doc.Bytes())
		e.Trusted = !inProject || absent || l.trusts(e.Path, before)
		if !inProject || !e.Changed || !e.Trusted {
			return nil
		}
		if s == Local && absent {
			if err := ignore(e.Path); err != nil {
				return err
			}
		}
		// Trust comes before the save, so that no reader finds the file untrusted.
		return l.Trust(Untrusted{Path: e.Path, content: doc.Bytes()})
	})
	return e, err
}

// ignore keeps a file out of git, with a .gitignore beside it.
func ignore(path string) error {
	dir, name := filepath.Split(path)
	// A root keeps a checked-in link from sending the write elsewhere.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	old, err := root.ReadFile(".gitignore")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return root.WriteFile(".gitignore", []byte(name+"\n.gitignore\n"), 0o644)
	case err != nil || slices.Contains(strings.Fields(string(old)), name):
		return err
	}
	return root.WriteFile(".gitignore", fmt.Appendf(nil, "%s\n%s\n", strings.TrimSuffix(string(old), "\n"), name), 0o644)
}
