//go:build sandbox

package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestToolchains runs real tools inside `pmode try`, with no setting made for it.
func TestToolchains(t *testing.T) {
	if err := confinement(); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goRoot, goCache, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	tools := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), os.Getenv("HOME")+"/.cache"), "pmode-dev")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/toolchains",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("GOCACHE", goCache)
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			env.Setenv("npm_config_update_notifier", "false")
			// The shims of rustup and pyenv need the real home, so the system's programs come before them.
			pmode, rest, _ := strings.Cut(env.Getenv("PATH"), ":")
			env.Setenv("PATH", strings.Join([]string{
				pmode, goRoot + "/bin", tools + "/node/bin", tools + "/hosts/node_modules/typescript/bin", "/usr/bin", rest,
			}, ":"))
			return os.Mkdir(env.Getenv("HOME"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "same": same},
	})
}

// same PROGRAM ARG... checks that a command passes inside on a fresh project, then outside, and
// then inside on what that has left, and that neither run inside changes the project or the home.
func same(ts *testscript.TestScript, _ bool, args []string) {
	files := func() string {
		ts.Check(ts.Exec("find", ".", ts.Getenv("HOME"), "-printf", `%p %m %s %T@ %C@\n`))
		return ts.ReadFile("stdout")
	}
	inside := func() string {
		before := files()
		ts.Check(ts.Exec("pmode", append([]string{"try", "--"}, args...)...))
		output := ts.ReadFile("stdout")
		if after := files(); after != before {
			ts.Fatalf("the files were\n%s\nand now are\n%s", before, after)
		}
		return output
	}
	inside()
	ts.Check(ts.Exec(args[0], args[1:]...))
	_, err := ts.Stdout().Write([]byte(inside()))
	ts.Check(err)
}
