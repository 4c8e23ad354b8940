//go:build hosts

package hosttest_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/host/hosttest"
)

func TestMain(m *testing.M) { os.Exit(hosttest.Main(m)) }

// TestHeadless shows that the steps work without pmode, so that a call which does not run was stopped by it.
func TestHeadless(t *testing.T) {
	hosttest.Each(t, func(t *testing.T, r *hosttest.Rig) {
		r.Model.Script(
			hosttest.Together(hosttest.Say("Looking."), hosttest.Shell("echo $((6 * 7))th")),
			hosttest.Write("notes.txt", "one\ntwo\n"),
			hosttest.Read("notes.txt"),
			hosttest.Edit("notes.txt", "two", "three"),
			hosttest.Say("Finished."),
		)
		out := r.Run("Take notes.", r.Host.Permissive()...).Must(t)

		wantText(t, out.Stdout, "Finished.")
		results := r.Model.Results()
		if n := len(r.Model.Requests()); n != 5 || len(results) != 4 {
			t.Fatalf("got %d requests and %d results, want 5 and 4", n, len(results))
		}
		wantText(t, results[0], "42th")
		wantText(t, results[2], "two")
		wantText(t, r.ReadFile("notes.txt"), "one\nthree\n")
		if got, want := r.Changes(), "?? notes.txt\n"; got != want {
			t.Errorf("changes = %q, want %q", got, want)
		}

		r.Model.Script(hosttest.Say("Again."))
		r.Resume("Once more.", r.Host.Permissive()...).Must(t)
		if last := r.Model.Last(); !last.Told("Take notes.") || !last.Told("Once more.") {
			t.Error("the resumed conversation lacks a prompt")
		}
	})
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to contain %q", got, want)
	}
}
