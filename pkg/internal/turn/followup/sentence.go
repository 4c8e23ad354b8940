package followup

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// maxText is how much of a message is read, from its end, where the latest word is.
const maxText = 64 << 10

// maxClause bounds the words of a clause, since rules look back over them.
const maxClause = 60

// spoken returns the blocks of text that the agent addresses to the user:
// not quotations, nor directives to the host's app such as ::git-push{...}.
func spoken(text string) []prose.Block {
	text = text[max(len(text)-maxText, 0):]
	return slices.DeleteFunc(prose.Parse(text), func(b prose.Block) bool {
		return b.Kind == prose.Quote || strings.HasPrefix(b.Text, "::") || strings.HasPrefix(b.Text, "<") && strings.HasSuffix(b.Text, ">")
	})
}

// unquoted replaces code, and what stands in quotation marks, with a neutral word.
func unquoted(s string) string {
	// A step's marker says nothing about the task as a whole.
	marks := strings.NewReplacer("[DONE:", "[", "“", `"`, "”", `"`, " '", ` "`, "' ", `" `, "'.", `".`, "',", `",`)
	pieces := strings.Split(marks.Replace(prose.MaskCode(s)), `"`)
	for i := 1; i < len(pieces)-1; i += 2 {
		pieces[i] = "code"
	}
	return strings.Join(pieces, "")
}

// clauses splits a sentence at its punctuation and at "but", into lists of words.
func clauses(sentence string) [][]string {
	breaks := strings.NewReplacer(", ", "\n", ";", "\n", ":", "\n", "—", "\n", "–", "\n", " - ", "\n", "(", "\n", ")", "\n", "|", "\n", "%", " percent",
		" but ", "\n", " so I", "\nI", " and now ", "\nnow ", " and will ", "\nI will ", " tapi ", "\n", " tetapi ", "\n", " namun ", "\n")
	var all [][]string
	for clause := range strings.Lines(breaks.Replace(sentence)) {
		if words := prose.Words(clause); len(words) > 0 {
			all = append(all, words[:min(len(words), maxClause)])
		}
	}
	return all
}
