package followup

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/mode"
)

func TestDecide(t *testing.T) {
	tests := []struct {
		name   string
		change func(*Turn)
		want   Verdict
	}{
		{"mid-task", func(*Turn) {}, Continue},
		{"no text", func(t *Turn) { t.LastText = "" }, Continue},
		{"default mode", func(t *Turn) { t.Mode = mode.Default }, Stop},
		{"plan mode", func(t *Turn) { t.Mode = mode.Plan }, Stop},
		{"done", func(t *Turn) { t.Done = true }, Stop},
		{"no call", func(t *Turn) { t.CallAllowed = false }, Stop},
		{"aborted", func(t *Turn) { t.Aborted = true }, Stop},
		{"waiting", func(t *Turn) { t.Waiting = true }, Stop},
		{"complete", func(t *Turn) { t.LastText = "All done." }, Stop},
		{"complete with open steps", func(t *Turn) { t.LastText, t.OpenSteps = "All done.", 1 }, Continue},
		{"question with open steps", func(t *Turn) { t.LastText, t.OpenSteps = "Which port?", 1 }, Stop},
		{"at the cap", func(t *Turn) { t.Count = 20 }, CapReached},
		{"complete at the cap", func(t *Turn) { t.Count, t.LastText = 20, "All done." }, Stop},
		{"unlimited", func(t *Turn) { t.Count, t.Cap = 1000, 0 }, Continue},
	}
	for _, tt := range tests {
		turn := Turn{Mode: mode.Auto, Count: 19, Cap: 20, CallAllowed: true, LastText: "Now the handler."}
		tt.change(&turn)
		if got := Decide(turn); got != tt.want {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestMessages(t *testing.T) {
	var label string
	for line := range strings.Lines(string(read(t, "messages.txt"))) {
		text := strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n")
		if strings.HasPrefix(text, "[") {
			label = text
			continue
		}
		if label == "" || text == "" {
			continue
		}
		if got := Complete(text); got != strings.Contains(label, "complete") {
			t.Errorf("Complete(%q) = %v", text, got)
		}
		if got := Question(text); got != strings.Contains(label, "question") {
			t.Errorf("Question(%q) = %v", text, got)
		}
	}
}

func TestLabelledEndings(t *testing.T) {
	for line := range bytes.Lines(read(t, "endings.jsonl")) {
		var row struct {
			Text     string
			Complete bool
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		if got := Complete(row.Text); got != row.Complete {
			t.Errorf("Complete(%q) = %v", row.Text, got)
		}
	}
}

func FuzzLineEndsDoNotMatter(f *testing.F) {
	for line := range strings.Lines(string(read(f, "messages.txt"))) {
		f.Add(strings.ReplaceAll(line, `\n`, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "")
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		if len(crlf) > maxText {
			t.Skip("only the end of a long text is read")
		}
		if Complete(text) != Complete(crlf) || Question(text) != Question(crlf) {
			t.Errorf("%q reads differently with CRLF", text)
		}
	})
}
