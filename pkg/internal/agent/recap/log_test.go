package recap

import (
	"strings"
	"testing"
	"time"

	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
)

func TestASummaryFitsTheTerminal(t *testing.T) {
	long, start := strings.Repeat("長い ", 30), time.Date(2020, 3, 2, 23, 10, 0, 0, time.Local)
	deep := checkpoint.Path("internal/storage/postgres/")
	var out strings.Builder
	Printer{Out: &out, Width: 80}.Log(Log{Turns: []Turn{{
		ID: "k3xq7ab", Start: start, Host: "claude", Prompt: "\x1b[2J" + long,
		Files: []File{{Path: deep + "pool.go"}, {Path: deep + "pool_test.go"}, {Path: "go.mod"}},
		Git:   true,
		Calls: []Call{
			{Shell: true, Subject: "echo " + long},
			{Shell: true, Subject: "go vet ./..."},
			{Shell: true, Subject: "go test ./..."},
			{Shell: true, Subject: "make " + long, Outcome: gate.Block, Reason: "`make " + long + "` matches " + long},
			{Shell: true, Subject: "deploy " + long, Outcome: gate.Block, Approval: "a1b2c3"},
		},
		End: start.Add(5 * time.Hour), FollowUps: 3, Reason: "a call waits for approval",
	}}})
	want := `k3xq7ab  Mon 2 Mar 23:10  claude  \x1b[2J長い 長い 長い 長い 長い 長い 長い 長…
  changed  3 files: internal/storage/postgres/pool.go and 2 more
  git      refs or the index changed: ` + "`pmode undo -n k3xq7ab`" + ` shows the way back
  ran      3 commands: … go vet ./... · go test ./...
  blocked  make 長い 長い 長い 長い 長い 長…  matches 長い 長い 長い 長い 長い …
  waiting  deploy 長い 長い 長い 長い 長い 長い 長い 長…  → pmode approve a1b2c3
  ended    04:10, after 3 follow-ups: a call waits for approval
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}
