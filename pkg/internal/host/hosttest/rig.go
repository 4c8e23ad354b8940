//go:build hosts

package hosttest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const (
	dummyKey = "dummy"

	// patience bounds every wait. It is for a machine under load: no test that passes uses it up.
	patience = 3 * time.Minute
)

// A Rig is one host in a world of its own. Its methods end the test when they fail.
type Rig struct {
	Host    Host
	Model   *Model
	Home    string // $HOME
	Project string // a git repository with README.md committed; programs start here
	Binary  string // this rig's own pmode, on its PATH; a test may remove it, but not write to it

	t    testing.TB
	root string
	env  map[string]string
}

// New sets a host up against a model whose script is empty. pmode is not yet installed in it.
func New(t testing.TB, h Host) *Rig {
	t.Helper()
	scratch := os.Getenv(scratchVar)
	if scratch == "" {
		t.Fatal("refusing to run a host outside its network namespace: call hosttest.Main from TestMain")
	}
	if err := loopbackOnly(); err != nil {
		t.Fatalf("refusing to run a host: %v", err)
	}

	r := &Rig{Host: h, t: t}
	root, err := os.MkdirTemp(scratch, "") //nolint:usetesting // t.TempDir's path can be too long for a socket
	r.check(err)
	r.root, r.Home, r.Project = root, filepath.Join(root, "home"), filepath.Join(root, "project")
	r.Binary = r.bin("pmode")
	r.env = map[string]string{
		"HOME":   r.Home,
		"PATH":   r.bin("") + ":/usr/bin:/bin",
		"TMPDIR": filepath.Join(root, "tmp"),
		"SHELL":  "/bin/bash",
		"TERM":   "xterm-256color",
		"LANG":   "C.UTF-8",

		"GIT_CEILING_DIRECTORIES": scratch,
	}
	for _, dir := range []string{r.Home, r.Project, r.bin(""), r.env["TMPDIR"]} {
		r.check(os.Mkdir(dir, 0o700))
	}

	r.linkPrograms(scratch)
	r.initProject()
	r.Model = newModel(r)
	h.configure(r)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(r.Model.report())
		}
	})
	return r
}

// Setenv sets a variable for the programs started from now on. An empty value removes it.
func (r *Rig) Setenv(name, value string) {
	r.env[name] = value
	if value == "" {
		delete(r.env, name)
	}
}

// Await waits until done reports true.
func (r *Rig) Await(what string, done func() bool) {
	r.t.Helper()
	limit := r.limit()
	for start := time.Now(); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > limit {
			r.t.Fatalf("waited %v for %s", limit, what)
		}
	}
}

// limit is how long a wait may take. It ends before go test's own timeout, whose panic
// would skip the clean-up and the log of what went wrong.
func (r *Rig) limit() time.Duration {
	const margin = 10 * time.Second
	if t, ok := r.t.(*testing.T); ok { // a benchmark has no deadline
		if deadline, ok := t.Deadline(); ok {
			return min(patience, max(time.Until(deadline)-margin, margin/2)).Round(time.Second)
		}
	}
	return patience
}

// linkPrograms fills the first folder of the rig's PATH.
func (r *Rig) linkPrograms(scratch string) {
	r.t.Helper()
	cache := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), os.Getenv("HOME")+"/.cache"), "pmode-dev")
	found, err := filepath.Glob(filepath.Join(cache, "hosts", "node_modules", r.Host.program()))
	r.check(err)
	if len(found) == 0 {
		r.t.Fatalf("%s is not installed in %s: run make test-hosts", r.Host.Name(), cache)
	}
	r.check(os.Symlink(found[0], r.bin(r.Host.Name())))

	node, err := exec.LookPath(filepath.Join(cache, "node", "bin", "node"))
	if err != nil {
		node, err = exec.LookPath("node")
	}
	r.check(err)
	r.check(os.Symlink(node, r.bin("node")))

	// A hard link, because pmode would see through a symbolic one to the shared file.
	if err := os.Link(filepath.Join(scratch, "pmode"), r.Binary); !os.IsNotExist(err) {
		r.check(err)
	}
}

func (r *Rig) initProject() {
	r.t.Helper()
	r.WriteFile("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	r.WriteFile("README.md", "# Project\n")
	r.Exec("sh", "-c", "git init -q && git add . && git commit -qm Start").Must(r.t)
}

func (r *Rig) bin(name string) string { return filepath.Join(r.root, "bin", name) }

func (r *Rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
