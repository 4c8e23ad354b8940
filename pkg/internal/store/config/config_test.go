package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pmode/pmode/pkg/internal/policy/rules"
)

const (
	userFile    = "home/.config/pmode/config.json"
	projectFile = "repo/.pmode/config.json"
)

// files maps a path, or the name of an environment variable, to its content.
type files map[string]string

func setUp(t testing.TB, fs files) Loader {
	t.Helper()
	dir := t.TempDir()
	for name, content := range fs {
		if strings.Contains(name, "/") {
			write(t, filepath.Join(dir, name), content)
		}
	}
	return Loader{Home: dir + "/home", Root: dir + "/repo", StateDir: dir + "/state", Getenv: func(name string) string { return fs[name] }}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func raws(list []rules.Rule) string {
	var all []string
	for _, r := range list {
		all = append(all, r.Raw)
	}
	return strings.Join(all, " ")
}

func TestNoFiles(t *testing.T) {
	c := setUp(t, nil).Load()
	saved, err := json.Marshal(c)
	must(t, err)
	equal(t, "saved", string(saved), "{}")
	p := c.Prose()
	equal(t, "built-ins", []int{len(p.Environment), len(p.Allow), len(p.SoftDeny), len(p.HardDeny), len(c.Policy().ProtectedPaths)}, []int{5, 6, 10, 8, 48})
}

func TestPrecedence(t *testing.T) {
	l := setUp(t, files{
		"home/pi/automode.json":                      `{"permissions": {"deny": ["replaced"]}}`,
		"home/pi/extensions/pi-automode/config.json": `{"permissions": {"deny": ["a"]}, "autoMode": {"log": {"enabled": true}}}`,
		userFile:                        `{"permissions": {"deny": ["b"]}, "defaultMode": "auto", "autoMode": {"log": {"classifierIo": true}}}`,
		"repo/.pi/automode.json":        `{"permissions": {"deny": ["c"]}}`,
		projectFile:                     `{"permissions": {"deny": ["d"]}, "defaultMode": "plan"}`,
		"repo/.pi/automode.local.json":  `{"permissions": {"deny": ["e"]}}`,
		"repo/.pmode/config.local.json": `{"permissions": {"deny": ["f"]}}`,
		"PI_AUTOMODE_SETTINGS_JSON":     `{"permissions": {"deny": ["g"]}, "autoDepth": 7}`,
		"PMODE_SETTINGS_JSON":           `{"permissions": {"deny": ["h"]}, "autoDepth": 0}`,
		"PI_CODING_AGENT_DIR":           "~/pi",
	})
	c := l.Load()
	equal(t, "deny", raws(c.Deny), "a b c d e f g h")
	equal(t, "scalars", []any{string(c.Mode()), c.Depth(), c.Log, len(c.Diagnostics), len(l.Paths())}, []any{"plan", 0, Log{true, true}, 1, 7})

	saved, err := json.Marshal(c)
	must(t, err)
	var back Config
	must(t, json.Unmarshal(saved, &back))
	equal(t, "round trip", back, c)
}

func TestBuiltinLists(t *testing.T) {
	for _, tt := range []struct {
		weak, strong string
		want         int
	}{
		{`["$defaults", "a"]`, `null`, 49},
		{`["a"]`, `["$defaults", "a", "b", ".git"]`, 50},
		{`["$defaults", "a"]`, `["b"]`, 2},
		{`null`, `[]`, 0},
		{`null`, `["a", 1]`, 49},
	} {
		c := setUp(t, files{
			userFile:              `{"autoMode": {"protectedPaths": ` + tt.weak + `}}`,
			"PMODE_SETTINGS_JSON": `{"autoMode": {"protectedPaths": ` + tt.strong + `}}`,
		}).Load()
		equal(t, tt.weak+" then "+tt.strong, len(c.Policy().ProtectedPaths), tt.want)
	}
}

func TestFaults(t *testing.T) {
	for _, tt := range []struct {
		content, diagnostic, deny string
		broken                    bool
	}{
		{"", "", "", false},
		{"\ufeff{\r\n// c\r\n\"permissions\": {\"deny\": [\"a\",],},\r\n} // end", "", "a", false},
		{`{"permissions": {"deny": ["a"], "deny": ["b"]}}`, ":1:33: permissions.deny is given twice", "a b", false},
		{`{"permissions": {"deny": ["a"]}, "permissions": {}}`, "permissions is given twice", "a", false},
		{`{"permissions": {"deny": ["bash(rm"]}}`, ":1:27: an entry of permissions.deny is malformed", "bash(rm", false},
		{`{"permissions": {"deny": ["bash(rm\u00a0*)"]}}`, "unusual space", "bash(rm\u00a0*) bash(rm *)", false},
		{`{"permissions": {"alow": ["a"]}}`, "did you mean permissions.allow?", "", false},
		{`{"enabled": false}`, "did you mean autoMode.enabled?", "", false},
		{`{"theme": "dark"}`, `:1:2: unknown key "theme"`, "", false},
		{`{"autoDepth": "3"}`, ":1:15: autoDepth must be a whole number", "", false},
		{`{"autoMode": {"classifierTimeoutMs": 5}}`, "from 1000", "", false},
		{`{"secretPaths": ["*.env"]}`, `add "$defaults"`, "", false},
		{`{"autoMode": {"deniedPaths": [".env", "build/keys"]}}`, "", "", false},

		{"{\"permissions\": {\n\"deny\": [\"a\" \"b\"], \"allow\": [\"c\"]}}", ":2:14: is not valid JSON", "a b", true},
		{`{"permissions": {"deny": ["a", "b`, "is not valid JSON", "a", true},
		{`{"permissions": {"deny": "a"}}`, ":1:26: permissions.deny must be a list", "a", true},
		{`{"permissions": {"deny": ["a", 1]}}`, ":1:32: an entry of permissions.deny is not a string", "a", true},
		{`{"permissions": [{"deny": ["a"]}]}`, "permissions must be an object", "a", true},
		{`{"permissions": {"dney": ["a"]}}`, "did you mean permissions.deny?", "a", true},
		{`{"permissions": {"block": ["a"]}}`, "unknown key", "a", true},
		{`{"permissions": {"denyList": ["a"]}}`, "did you mean permissions.deny?", "a", true},
		{`{"Permissionz": {"deny": ["a"]}}`, "did you mean permissions?", "a", true},
		{`{"Deny": ["a"]}`, "did you mean permissions.deny?", "a", true},
		{`{"policy": {"deny": ["a"]}}`, `unknown key "policy"`, "a", true},
		{`{"autoMode": {"denyPaths": ["/x"]}}`, "did you mean autoMode.deniedPaths?", "", true},
		{`{"defaultMode": "plna"}`, "must be one of default, plan, auto", "", true},
		{"{\"secretPaths\": [\"/caf\xe9\"]}", "not UTF-8", "", true},
		{`[]`, "the top level must be an object", "", true},
		{`{` + strings.Repeat(`"x": 1,`, 99) + `"permissions": 1}`, "permissions must be an object", "", true},
		{strings.Repeat(" ", maxSize+1), "larger than the limit of 1 MiB", "", true},
	} {
		c := setUp(t, files{userFile: tt.content}).Load()
		var last string
		if n := len(c.Diagnostics); n > 0 {
			last = c.Diagnostics[n-1].String()
		}
		deny := raws(c.Policy().Deny)
		if !strings.Contains(last, tt.diagnostic) || (last == "") != (tt.diagnostic == "") || deny != tt.deny || (c.Broken() != "") != tt.broken {
			t.Errorf("%.60q:\n got %q, deny %q, broken %q\nwant %q, deny %q, broken %v", tt.content, last, deny, c.Broken(), tt.diagnostic, tt.deny, tt.broken)
		}
	}
}

func TestUnreadableFile(t *testing.T) {
	if broken := setUp(t, files{userFile + "/child": ""}).Load().Broken(); !strings.Contains(broken, "not a regular file") {
		t.Errorf("with a directory for a file, Broken() = %q", broken)
	}
}

func TestSchemaHasEveryKey(t *testing.T) {
	type schema struct{ Properties map[string]*schema }
	var root schema
	raw, err := os.ReadFile("../../../../docs/config.schema.json")
	must(t, err)
	must(t, json.Unmarshal(raw, &root))

	var got, want []string
	var walk func(string, *schema)
	walk = func(prefix string, s *schema) {
		for name, child := range s.Properties {
			got = append(got, prefix+name)
			walk(prefix+name+".", child)
		}
	}
	walk("", &root)
	for _, k := range keys(&Config{}) {
		want = append(want, strings.Fields(k.name+" "+k.alias)...)
	}
	slices.Sort(got)
	slices.Sort(want)
	equal(t, "keys in the schema", got, want)
}

func BenchmarkLoadNoFiles(b *testing.B) {
	l := setUp(b, nil)
	for b.Loop() {
		l.Load().Policy()
	}
}
