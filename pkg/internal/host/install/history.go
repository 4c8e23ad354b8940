package install

import (
	"context"
	"fmt"
	"strings"

	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/store/history"
	"github.com/pmode/pmode/pkg/internal/text"
)

// ExamineHistory reports the size of a project's journal and checkpoints, and what undo does not cover.
func ExamineHistory(ctx context.Context, h history.History) []host.Finding {
	health, err := h.Health(ctx)
	if err != nil {
		return []host.Finding{{Level: host.Warning, Text: "the journal cannot be read: " + err.Error(), Remedy: "repair or delete it"}}
	}
	findings := []host.Finding{{Level: host.OK, Text: fmt.Sprintf("the journal and checkpoints hold %s in %.1f of %d MiB, in %s",
		text.Count(health.Turns, "turn"), float64(health.Size)/(1<<20), h.Settings.MaxMiB, h.Dir)}}
	warn := func(what, remedy string) {
		findings = append(findings, host.Finding{Level: host.Warning, Text: what, Remedy: remedy})
	}
	if h.Settings.NoJournal {
		warn("the journal is off, so `pmode log` shows no prompts and commands", `remove "journal": false from the config`)
	}
	if h.Settings.NoCheckpoints {
		warn("checkpoints are off, so nothing can be undone", `remove "checkpoints": false from the config`)
	}
	for _, problem := range health.Problems {
		warn(problem, "")
	}
	if n := len(health.Ignored); n > 0 {
		names := make([]string, min(n, 5))
		for i := range names {
			names[i] = string(health.Ignored[i]) + "/"
		}
		findings = append(findings, host.Finding{Level: host.OK, Text: fmt.Sprintf(
			"undo covers %s (%s) only against calls that are seen to delete or overwrite there",
			text.Count(n, "ignored folder"), strings.Join(names, ", "))})
	}
	return findings
}
