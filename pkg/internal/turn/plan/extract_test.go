package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

type answer struct {
	name, markdown string
	want           []string
}

func readAnswers(tb testing.TB) []answer {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/answers.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	var answers []answer
	for _, f := range archive.Files {
		a := answer{name: f.Name}
		for line := range strings.Lines(string(f.Data)) {
			if step, ok := strings.CutPrefix(line, "=> "); ok {
				a.want = append(a.want, strings.TrimSpace(step))
			} else {
				a.markdown += line
			}
		}
		answers = append(answers, a)
	}
	return answers
}

func describe(steps []Step) []string {
	var lines []string
	for _, s := range steps {
		line := fmt.Sprintf("%d. %s", s.Number, s.Text)
		if s.Done {
			line += " (done)"
		}
		lines = append(lines, line)
	}
	return lines
}

func TestExtract(t *testing.T) {
	for _, a := range readAnswers(t) {
		t.Run(a.name, func(t *testing.T) {
			for _, saved := range []string{
				a.markdown,
				"\ufeff" + strings.ReplaceAll(a.markdown, "\n", "\r\n"),
				strings.ReplaceAll(a.markdown, "\n", "  \n"),
				strings.TrimSpace(a.markdown),
				strings.ReplaceAll(a.markdown, "\n", "\x00\n\x1b[1;32m"),
			} {
				if diff := cmp.Diff(a.want, describe(Extract(saved))); diff != "" {
					t.Fatalf("Extract(%q) (-want +got):\n%s", saved, diff)
				}
			}
		})
	}
}

func TestExtractLabelledRows(t *testing.T) {
	data, err := os.ReadFile("testdata/plans.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var row struct {
			Why, Text string
			Steps     [][2]any // the number, and a piece of the text
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		got := Extract(row.Text)
		if len(got) != len(row.Steps) {
			t.Errorf("%s: got %v, want %v", row.Why, got, row.Steps)
			continue
		}
		for i, want := range row.Steps {
			if float64(got[i].Number) != want[0] || !strings.Contains(got[i].Text, fmt.Sprint(want[1])) {
				t.Errorf("%s: got %v, want %v", row.Why, got[i], want)
			}
		}
	}
}

func TestExtractDocument(t *testing.T) {
	for markdown, want := range map[string][]string{
		"1. New store\n2. SQLite backend":                    {"1. New store", "2. SQLite backend"},
		"- New store\n- SQLite backend":                      {"1. New store", "2. SQLite backend"},
		"# Rename the flag\n\n## Verification\n1. Run tests": {"1. Rename the flag"},
		"# Plan\n\nRename the flag\neverywhere.":             {"1. Rename the flag everywhere."},
		"":                                                   nil,
	} {
		if diff := cmp.Diff(want, describe(ExtractDocument(markdown))); diff != "" {
			t.Errorf("ExtractDocument(%q) (-want +got):\n%s", markdown, diff)
		}
	}
}

func TestExtractLength(t *testing.T) {
	if got := len(Extract("Plan:\n" + strings.Repeat("1. Add it\n", 5000))); got != 5000 {
		t.Errorf("got %d steps, want 5000", got)
	}
	if got := Extract("Plan:\n1. Add it" + strings.Repeat("\n", MaxLines)); got != nil {
		t.Errorf("got %v from a text over the limit", got)
	}
}

func FuzzExtract(f *testing.F) {
	for _, a := range readAnswers(f) {
		f.Add(a.markdown + "[DONE:1]")
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		DoneMarks(markdown)
		for _, steps := range [][]Step{Extract(markdown), ExtractDocument(markdown)} {
			for i, s := range steps {
				if s.Text == "" || strings.Contains(s.Text, "\n") || i > 0 && s.Number <= steps[i-1].Number {
					t.Fatalf("step %d is empty, wrapped or out of order: %+v", i, steps)
				}
			}
		}
	})
}

func BenchmarkExtractHostile(b *testing.B) {
	for _, unit := range []string{
		">", "- ", "[", "`a``", "**a ", "plan, ", "1. Add a thing to it\n", "- - - - - - - - - - a\n", "### 1. A plan of mine\n",
		"Here is my plan:\n1. Add a\n\n", "### Step 1\n- a b c d e f g\n", "1. Add it\n```\nx\n```\n- b\n", "<proposed_plan> a b c\n",
	} {
		markdown := "Plan:\n" + strings.Repeat(unit, min(2<<20/len(unit), (MaxLines-2)*100/(100*strings.Count(unit, "\n")+1))) + "\n1. Add it"
		b.Run(fmt.Sprintf("%q", unit), func(b *testing.B) {
			b.SetBytes(int64(len(markdown)))
			for b.Loop() {
				Extract(markdown)
			}
		})
	}
}
