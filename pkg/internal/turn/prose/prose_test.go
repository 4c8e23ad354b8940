package prose

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestParse(t *testing.T) {
	got := Parse("\ufeff## Title\r\nText\r\n7. seven\r\n\t- __a__\r\n 9) nine\r\n**Bold**\r\n```\r\n1. code\r\n```\r\n> quoted")
	want := []Block{
		{Kind: Heading, Level: 2, Text: "Title"},
		{Kind: Paragraph, Text: "Text"},
		{Kind: Numbered, Number: 7, Text: "seven", Children: []Block{{Kind: Bullet, Text: "__a__"}}},
		{Kind: Numbered, Number: 9, Text: "nine"},
		{Kind: Paragraph, Text: "**Bold**"},
		{Kind: Code, Text: "1. code"},
		{Kind: Quote, Children: []Block{{Kind: Paragraph, Text: "quoted"}}},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestSentences(t *testing.T) {
	got := Sentences("**Done.** See a.go, e.g. `x. y`\nand more\nIs it *ok?* 🙂")
	want := []string{"**Done.", "See a.go, e.g. code and more", "Is it *ok?"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWords(t *testing.T) {
	got, want := Words("I’ve re-run a.go: 3/5 _pass_."), []string{"i've", "re-run", "a.go", "3/5", "pass"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClauses(t *testing.T) {
	got, want := Clauses("Done - re-run it (twice): ok"), [][]string{{"done"}, {"re-run", "it"}, {"twice"}, {"ok"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestVocabulary(t *testing.T) {
	const v Vocabulary = "plans, let me,\n\tstep"
	for text, want := range map[string]int{"plans": 0, "now let me see": 1, "a b step": 2, "plan": -1, "let it": -1, "": -1} {
		words := Words(text)
		if got := v.Index(words); got != want || v.In(words) != (want >= 0) || v.Opens(words) != (want == 0) {
			t.Errorf("%q: Index = %d, In = %v, Opens = %v", text, got, v.In(words), v.Opens(words))
		}
	}
	if got := v.Trim(Words("let me see")); !slices.Equal(got, []string{"see"}) {
		t.Errorf("Trim = %q", got)
	}
}
