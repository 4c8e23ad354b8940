package followup

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// Question reports whether text ends by asking the user something. The question
// may be followed by its options, or by a remark such as "I recommend the first."
func Question(text string) bool {
	remarks := 0
	for _, b := range slices.Backward(spoken(text)) {
		if b.Kind == prose.Code {
			continue
		}
		sentences := prose.Sentences(unquoted(b.Text))
		if isOption(b) {
			if slices.ContainsFunc(sentences, isQuestion) {
				return remarks <= 1
			}
			continue
		}
		for _, sentence := range slices.Backward(sentences) {
			words := prose.Words(sentence)
			switch {
			case isQuestion(sentence):
				return remarks == 0 || b.Kind != prose.Heading && addressesUser.Any(words)
			case requestsAnswer(words):
				return true
			case remarks == 2, slices.ContainsFunc(clauses(sentence), announces) && !offers(sentence):
				return false
			}
			remarks++
		}
	}
	return false
}

func isQuestion(sentence string) bool {
	return strings.HasSuffix(strings.TrimRight(sentence, "!"), "?") || strings.HasSuffix(sentence, "？")
}

// isOption reports whether b is a list item, or a line such as "A) Keep it".
func isOption(b prose.Block) bool {
	label, _, _ := strings.Cut(strings.TrimLeft(b.Text, "*("), " ")
	return b.IsItem() || label == "Option" || label == "|" || len(label) == 2 && strings.ContainsAny(label[1:], ".):")
}

// requestsAnswer recognises a question that is worded as a request.
func requestsAnswer(words []string) bool {
	return prose.Phrase(words, "please confirm", "please choose", "please pick", "please provide", "please clarify", "please advise",
		"please tell me", "let me know which", "let me know whether", "let me know how you", "tell me which", "need your",
		"do you want me to", "would you like me to", "mohon konfirmasi", "silakan pilih", "tolong konfirmasi")
}
