package inspect

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/mode"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/policy/rules"
	"github.com/pmode/pmode/pkg/internal/store/config"
)

// sample has a secret, and terminal controls, wherever a view could pick one up.
func sample(t *testing.T) Input {
	const secret = "SECRET\x1b[2J\u009b\u202e"
	env := map[string]string{"PMODE_SETTINGS_JSON": `{"permissions": {"deny": ["bash(SECRET)"]}, "x": SECRET}`}
	in := Input{
		Config:        config.Loader{Home: t.TempDir(), Root: t.TempDir(), Getenv: func(name string) string { return env[name] }}.Load(),
		Mode:          mode.Plan,
		GuardOverride: new(false),
	}
	for i, tool := range []string{"older", "newer\x1b"} {
		in.Tally.Record(time.Unix(int64(i), 0), call.Call{Tool: tool, Command: secret}, gate.Decision{Outcome: gate.Block, Kind: gate.KindPlan, Reason: secret})
	}
	return in
}

// at returns the value at a path in a JSON text.
func at(t *testing.T, result string, path ...string) (v any) {
	t.Helper()
	if err := json.Unmarshal([]byte(result), &v); err != nil {
		t.Fatal(err)
	}
	for _, key := range path {
		v = v.(map[string]any)[key]
	}
	return v
}

func names(v any) string { return strings.Join(slices.Sorted(maps.Keys(v.(map[string]any))), " ") }

func TestOnlyTheUserSeesSecrets(t *testing.T) {
	in := sample(t)
	for _, name := range Views() {
		v, err := ParseView(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range []Audience{ModelSafe, Unredacted} {
			for _, out := range []string{in.JSON(v, a), in.Text(v, a)} {
				if strings.Contains(out, "SECRET") != (a == Unredacted && v != Defaults) || strings.ContainsAny(out, "\x1b\u009b\u202e") {
					t.Errorf("%s for audience %d:\n%q", v, a, out)
				}
			}
		}
	}
}

func TestFields(t *testing.T) {
	in := sample(t)
	get := func(v View, path ...string) any { return at(t, in.JSON(v, ModelSafe), path...) }
	newest := get(Denials, "denials").([]any)[0].(map[string]any)
	for _, tt := range []struct{ got, want any }{
		{names(get(Status)), "state status"},
		{names(get(Status, "state")), "blockedActions checkedActions classifierAllowed classifierDenied enabledOverride lastDecision mode"},
		{strings.HasPrefix(get(Status, "status").(string), "mode: plan\nenabled: no\n"), true},
		{names(get(Config)), "config diagnostics logFile note"},
		{get(Config, "config", "enabled"), false},
		{get(Config, "config", "classifierTimeoutMs"), 20000.0},
		{names(get(Defaults)), "allow environment hard_deny irreversible note protectedPaths soft_deny"},
		{names(get(Defaults, "protectedPaths")), "$truncatedArray items omittedEntries totalEntries"},
		{get(Defaults, "protectedPaths", "omittedEntries"), 18.0},
		{names(newest), "kind timestamp toolName"},
		{newest["timestamp"], 1000.0},
	} {
		if tt.got != tt.want {
			t.Errorf("got %v, want %v", tt.got, tt.want)
		}
	}
	in.Config.Classifier.Model = "a/b"
	if note := get(Config, "note"); note != nil {
		t.Errorf("with a reviewer, the note is %q", note)
	}
}

func TestOnlyAModelsViewIsCut(t *testing.T) {
	var in Input
	in.Config.Deny = slices.Repeat([]rules.Rule{{Raw: "bash(" + strings.Repeat("é\x01", 1300) + ")"}}, 100)
	cut := in.JSON(Config, ModelSafe)
	if len(cut) > maxTotal || at(t, cut, "$truncated") != true || at(t, cut, "config", "permissionDeny", "totalEntries") != 100.0 {
		t.Errorf("%d bytes:\n%s", len(cut), cut)
	}
	if whole := at(t, in.JSON(Config, Unredacted), "config", "permissionDeny").([]any); len(whole) != 100 {
		t.Errorf("the user sees %d of 100 rules", len(whole))
	}
}
