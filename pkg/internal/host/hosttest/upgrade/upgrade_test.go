//go:build hosts

// Package upgrade runs the real agent programs across an upgrade of pmode: the first
// release installs itself and stores state, and today's binary then takes its place.
package upgrade

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	ht "github.com/pmode/pmode/pkg/internal/host/hosttest"
)

const (
	release = "e0e4119d2b66008f82d3ec4e97beca6b02d5cb05"
	// binaryVar hands the release's binary to the copy of this test that has no network.
	binaryVar = "HOSTTEST_RELEASE"
)

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	if os.Getenv(binaryVar) != "" || exec.Command("git", "cat-file", "-e", release).Run() != nil {
		return ht.Main(m)
	}
	dir, err := os.MkdirTemp("", "release")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "building the release:", err)
		return 1
	}
	return ht.Main(m)
}

func build(dir string) error {
	const script = `git -C "$(git rev-parse --show-toplevel)" archive "$0" | tar -x -C "$1" && cd "$1" && go build -buildvcs=false ./cmd/pmode`
	if out, err := exec.Command("bash", "-o", "pipefail", "-c", script, release, dir).CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return os.Setenv(binaryVar, filepath.Join(dir, "pmode"))
}

func TestUpgrade(t *testing.T) {
	released := os.Getenv(binaryVar)
	if released == "" {
		t.Skipf("this clone lacks the commit %s: run git fetch --unshallow. TestReleases covers the files that it wrote", release)
	}
	ht.Each(t, func(t *testing.T, r *ht.Rig) {
		name, today := r.Host.Name(), r.Path("~/today")
		r.Exec("mv", r.Binary, today).Must(t)
		r.Exec("cp", released, r.Binary).Must(t)

		// The release installs itself, takes rules and captures a plan.
		r.Pmode("install", name).Must(t)
		r.Pmode("rules", "add", "deny", "bash(touch denied.txt)").Must(t)
		r.Pmode("rules", "add", "allow", "bash(touch allowed.txt)").Must(t)
		r.Pmode("plan").Must(t)
		r.Model.Script(ht.Shell("echo listed"), ht.Say("Plan:\n1. Create a.txt with a greeting\n2. Tidy up"))
		r.Run("make a plan", r.Host.Permissive()...).Must(t)

		r.Exec("mv", today, r.Binary).Must(t)
		want(t, r.Pmode("plan", "show").Must(t).Stdout, "2. Tidy up")
		want(t, r.Pmode("status").Must(t).Stdout, "1 checked")

		// Its hooks and its conversation go on in plan mode, and then under its rules.
		resume(t, r, ht.Shell("touch early.txt"), ht.Shell("echo listed"))
		want(t, strings.Join(r.Model.Results(), "\n"), "plan mode")
		r.Pmode("default").Must(t)
		resume(t, r, ht.Shell("touch allowed.txt"))
		r.Pmode("auto").Must(t)
		r.Pmode("done").Must(t)
		resume(t, r, ht.Shell("touch denied.txt"), ht.Shell("touch a.txt"))
		wantFiles(t, r, "a.txt allowed.txt")
		want(t, r.Pmode("status").Must(t).Stdout, "6 checked, 2 blocked")

		// They report no ends of calls, and get undo all the same.
		r.Pmode("undo", "--yes").Must(t)
		wantFiles(t, r, "allowed.txt")
		r.Pmode("redo", "--yes").Must(t)

		// Installing again leaves one hook, and uninstalling leaves none.
		r.Pmode("install", name).Must(t)
		resume(t, r, ht.Shell("touch denied.txt"))
		want(t, r.Pmode("status").Must(t).Stdout, "7 checked, 3 blocked")
		r.Pmode("uninstall", name).Must(t)
		resume(t, r, ht.Shell("touch denied.txt"))
		wantFiles(t, r, "a.txt allowed.txt denied.txt")
	})
}

func resume(t *testing.T, r *ht.Rig, calls ...ht.Step) {
	t.Helper()
	r.Model.Script(append(calls, ht.Say("Shall I go on?"))...)
	if result := r.Resume("go on", r.Host.Permissive()...); r.Model.Left() > 0 {
		t.Fatalf("the run ended early\n%s", result)
	}
}

func want(t *testing.T, got, text string) {
	t.Helper()
	if !strings.Contains(got, text) {
		t.Fatalf("no %q in:\n%s", text, got)
	}
}

func wantFiles(t *testing.T, r *ht.Rig, files string) {
	t.Helper()
	if got := strings.TrimSpace(r.Exec("sh", "-c", "echo *.txt").Stdout); got != files {
		t.Fatalf("the project has %s, want %s", got, files)
	}
}
