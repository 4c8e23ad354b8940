package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pmode/pmode/pkg/internal/call"
)

// Tool says what one of a host's tools does, and which fields of its input hold
// what. The zero Tool is unknown.
type Tool struct {
	Kind    call.Kind
	Command string
	Path    string // optional in a search or listing, which then starts in its directory
	Query   string
	Filter  string // optional: a glob for the files to search
	Patch   string // a text in the apply_patch format
	Dir     string // optional: where the call runs
}

// Call translates one use of the tool. If a field that decides is missing, the call
// is unparsable.
func (t Tool) Call(env Env, name, dir string, input json.RawMessage) call.Call {
	c := call.Call{Tool: name, Kind: t.Kind, Dir: dir, Input: input}
	if t == (Tool{Kind: t.Kind}) {
		return c
	}
	// Not a struct, whose fields would also match "Command", which the host ignores.
	var fields map[string]any
	_ = json.Unmarshal(input, &fields) // then every field is missing
	field := func(key string, required bool) string {
		value, isText := fields[key].(string)
		if key == "" {
			return ""
		}
		if value == "" && required || !isText && fields[key] != nil {
			c.Kind, c.Problem = call.Unparsable, fmt.Sprintf("its input has no text in %q", key)
		}
		return value
	}
	c.Command, c.Query = field(t.Command, true), field(t.Query, false)
	if c.Dir = field(t.Dir, false); !filepath.IsAbs(c.Dir) {
		c.Dir = filepath.Join(dir, c.Dir)
	}
	if t.Path != "" {
		c.Paths = []string{env.ExpandHome(cmp.Or(field(t.Path, t.Kind == call.Read || t.Kind.Writes()), "."))}
	}
	if filter := field(t.Filter, false); filter != "" && filter[0] != '!' {
		// Taken as a name, "*.pem" matches the rules that the files it selects do.
		c.Paths = append(c.Paths, filepath.Join(c.Paths[0], filter))
	}
	if patch := field(t.Patch, true); patch != "" {
		if c.Paths = PatchPaths(patch); c.Paths == nil {
			c.Kind, c.Problem = call.Unparsable, "the patch names no file"
		}
	}
	return c
}

// IsPlanFile reports whether path is a plan in dir, where a host's own plan mode saves
// them. To write one changes nothing of the user's.
func IsPlanFile(dir, path string) bool {
	if path != filepath.Join(dir, filepath.Base(path)) || filepath.Ext(path) != ".md" {
		return false
	}
	info, err := os.Lstat(path)
	return err != nil || info.Mode().IsRegular()
}

// ExpandHome replaces a leading ~ with the home directory.
func (e Env) ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return e.Home + path[1:]
	}
	return path
}
