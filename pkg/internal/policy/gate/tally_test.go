package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
)

func TestTallySegment(t *testing.T) {
	var tally gate.Tally
	for _, step := range []struct {
		outcome gate.Outcome
		kind    gate.Kind
		want    string
	}{
		{gate.Allow, gate.KindInspect, "AM ● a:0 d:0"},
		{gate.Ask, gate.KindDefault, "AM ● a:1 d:0"},
		{gate.Block, gate.KindPlan, "AM ● a:1 d:1"},
		{gate.Allow, gate.KindReviewer, "AM ● a:2 d:1 ca:1 cd:0"},
		{gate.Block, gate.KindReviewer, "AM ● a:2 d:2 ca:1 cd:1"},
	} {
		tally.Record(time.Now(), call.Call{}, gate.Decision{Outcome: step.outcome, Kind: step.kind})
		if step.kind == gate.KindReviewer {
			tally.Reviewed(gate.Decision{Outcome: step.outcome})
		}
		if got := tally.Segment(true); got != step.want {
			t.Errorf("after %s by %s: %q, want %q", step.outcome, step.kind, got, step.want)
		}
	}
}

func TestTallyStaysSmall(t *testing.T) {
	var tally gate.Tally
	long := strings.Repeat("x", 5000)
	for i := range int64(20) {
		tally.Record(time.Unix(i, 0), call.Call{Tool: long, Command: long}, gate.Decision{Outcome: gate.Block, Reason: long})
	}
	oldest := tally.Denials[0]
	if size := len(oldest.Tool + oldest.Action + oldest.Reason); len(tally.Denials) != 12 || oldest.Time.Unix() != 8 || size > 1000 {
		t.Errorf("kept %d denials, the oldest from %v with %d bytes", len(tally.Denials), oldest.Time, size)
	}
}
