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

func TestVocabulary(t *testing.T) {
	const v Vocabulary = "plans plan\n\tstep"
	for word, want := range map[string]bool{"plans": true, "plan": true, "step": true, "lan": false, "": false} {
		if v.Has(word) != want {
			t.Errorf("Has(%q) = %v", word, !want)
		}
	}
}
