//go:build hosts

package scenarios

import (
	"os"
	"strings"
	"testing"

	ht "github.com/pmode/pmode/pkg/internal/host/hosttest"
)

func TestReleasedShimsKeepWorking(t *testing.T) {
	for h, path := range map[ht.Host]string{
		ht.Pi{}:       "~/.pi/agent/extensions/pmode.ts",
		ht.OpenCode{}: "~/.config/opencode/plugins/pmode.ts",
	} {
		t.Run(h.Name(), func(t *testing.T) {
			t.Parallel()
			shim, err := os.ReadFile("testdata/released/" + h.Name() + ".ts")
			if err != nil {
				t.Fatal(err)
			}
			r := ht.New(t, h)
			r.WriteFile(path, strings.Replace(string(shim), "/usr/bin/pmode", r.Binary, 1))
			wantText(t, "doctor", r.Pmode("doctor", h.Name()).Must(t).Stdout, "another version")

			r.Pmode("plan").Must(t)
			run(t, r, "plan it", ht.Shell("touch a.txt"), ht.Say(threeSteps))
			wantResults(t, r, "plan mode")

			// The newer shim takes the conversation over, with the tools that plan mode took away.
			r.Pmode("install", h.Name()).Must(t)
			r.Model.Script(ht.Write("b.txt", "x"), ht.Say("[DONE:1] [DONE:2] [DONE:3]"))
			r.Resume("pmode execute")
			wantChanges(t, r, "b.txt")
		})
	}
}
