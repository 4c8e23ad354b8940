//go:build hosts

package scenarios

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	ht "github.com/pmode/pmode/pkg/internal/host/hosttest"
)

// BenchmarkHostModel reports how long a question to each host's model takes when the model itself
// takes no time, as the decision log records it. Run it with -benchtime 10x.
func BenchmarkHostModel(b *testing.B) {
	for _, h := range []ht.Host{ht.Pi{}, ht.Claude{}, ht.Codex{}, ht.Gemini{}, ht.OpenCode{}} {
		b.Run(h.Name(), func(b *testing.B) {
			r := ht.New(b, h)
			configureReviewer(r, ht.Object{"classifierModel": "host", "log": ht.Object{"enabled": true, "classifierIo": true}})
			r.Pmode("install", h.Name()).Must(b)
			r.Pmode("auto").Must(b)
			r.Model.AnswerReviews(byMarker)
			for i := 0; b.Loop(); i++ {
				r.Model.Script(ht.Shell(fmt.Sprint("touch file", i)))
			}
			r.Model.Script(ht.Say("All done."))
			r.Run("make them", h.Permissive()...).Must(b)

			delays := loggedDelays(b, r)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(delays[0], "ms-first")
			slices.Sort(delays)
			b.ReportMetric(delays[len(delays)/2], "ms-median")
		})
	}
}

func loggedDelays(b *testing.B, r *ht.Rig) []float64 {
	b.Helper()
	var delays []float64
	for line := range strings.Lines(r.Exec("grep", "-rhF", "--include=*.jsonl", `{"type":"classifier"`, r.Home).Stdout) {
		var entry struct {
			DurationMs float64
			Parsed     struct{ Decision string }
		}
		if json.Unmarshal([]byte(line), &entry) != nil || entry.Parsed.Decision != "allow" {
			b.Fatalf("a review failed: %s", line)
		}
		delays = append(delays, entry.DurationMs)
	}
	if len(delays) != b.N {
		b.Fatalf("the log has %d reviews, want %d", len(delays), b.N)
	}
	return delays
}
