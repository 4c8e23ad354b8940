package plan

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// A cue is what a heading or lead-in says about the list below it. Later cues
// are stronger evidence of a plan.
type cue int

const (
	aside     cue = iota - 1 // "Verification", "Two options:", "What I changed"
	noCue                    // "Backend"
	inventory                // "Files to modify", which may or may not say what to do with each
	work                     // "Changes", which a recap has too
	procedure                // "Steps", "I will:"
	announced                // "Plan:", "Here is my plan:"
	revised                  // "Revised plan:"
)

// headingCue reads a heading. Only the ends of its main phrase can make it an
// aside: "Test cases" is one, "Changes to the tests" is not.
func headingCue(heading string) cue {
	heading = prose.MaskCode(heading)
	words := prose.Words(heading)
	main := prose.Words(heading[:strings.IndexAny(heading+":", ":(—")])
	if i := slices.IndexFunc(main, prepositions.Has); i > 0 {
		main = main[:i]
	}
	first, last := prose.At(main, 0), prose.At(main, len(main)-1)
	if c := planCue(heading); c != noCue {
		return c
	}
	switch {
	case prose.Phrase(words, "how to fix"):
		return work
	case prose.Phrase(words, "to reproduce", "how to", "how it", "out of scope", "next steps for you"), pastWords.Any(main):
		return aside
	case intends(words):
		return procedure
	case first == "open" && len(main) == 2: // "Open questions", where it is no verb
		return aside
	case len(main) > 1 && verbs.Has(first) && !asideWords.Has(first) && !workWords.Has(first):
		return noCue
	case first == "approach" && len(prose.At(words, 1)) == 1, choiceWords.Has(first):
		return aside
	case first == "files", last == "files", first == "berkas":
		return inventory
	case last == "changes" && first != "future", workWords.Has(last) && !asideWords.Has(first):
		return work
	case asideWords.Has(first), asideWords.Has(last), choiceWords.Has(last):
		return aside
	}
	return topicCue(main)
}

// leadCue reads the last sentence of the paragraph before a list.
func leadCue(paragraph string) cue {
	sentences := prose.Sentences(paragraph)
	sentence := prose.At(sentences, len(sentences)-1)
	words := prose.Words(sentence)
	if c := planCue(sentence); c != noCue {
		return c
	}
	switch {
	case choiceWords.Any(words), prose.Phrase(words, "you can", "you could", "we could", "i could", "how to", "one of", "need to know", "salah satu"):
		return aside
	case intends(words), prose.Phrase(words, "updated the plan", "revised the plan"):
		return procedure
	case !strings.HasSuffix(sentence, ":") && len(words) > 3: // not about the list
		return noCue
	case len(words) <= 3:
		return headingCue(sentence)
	case pastWords.Any(words), asideWords.Any(words) && !stepWords.Any(words), prose.Phrase(words, "to reproduce"):
		return aside
	}
	return topicCue(words)
}

func topicCue(words []string) cue {
	switch {
	case stepWords.Any(words):
		return procedure
	case workWords.Any(words), planWords.Any(words):
		return work
	}
	return noCue
}

// intends reports whether words say what the writer is going to do.
func intends(words []string) bool {
	return prose.Phrase(words, "i'll", "i will", "i'd", "i would", "we'll", "we will", "we'd", "going to", "i propose",
		"i suggest", "i recommend", "i intend", "we need to", "we should", "i need to", "needs to", "akan", "usulan")
}

// planCue reads the word "plan", or a synonym, in a label. It gives noCue where the label only
// talks about a plan, as "Problems with the plan" does.
func planCue(label string) cue {
	clauses := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune(",;:(—–", r) })
	for n, clause := range slices.Backward(clauses) {
		words := prose.Words(clause)
		i := slices.IndexFunc(words, planWords.Has)
		if i < 0 {
			// "My plan is solid, but I have some concerns:"
			if n > 0 && !planWords.Has(prose.At(prose.Words(clauses[0]), 0)) && objectionWords.Any(words) && !intends(words) &&
				!prose.Phrase(words, "approve") {
				return aside
			}
			continue
		}
		before, next := words[max(i-2, 0):i], prose.At(words, i+1)
		switch {
		case otherPlans.Has(prose.At(words, i-1)), otherPlans.Has(next), len(next) == 1 && next != "i" && !prose.IsNumber(next):
			return aside
		case talksAbout(words[:i]), next != "" && !planFollowers.Has(next) && !strings.HasPrefix(words[i], "rencana"),
			pastWords.Any(words[i:min(i+4, len(words))]):
			return noCue
		case revisionWords.Any(before), revisionWords.Has(next):
			return revised
		}
		return announced
	}
	if words := prose.Words(label); len(words) == 2 && (words[0] == "proposed" && topicCue(words[1:]) != noCue || prose.Phrase(words, "implementation steps")) {
		return announced
	}
	return noCue
}

// talksAbout reports whether the words before "plan" make it the object of a
// remark: "changes to the", "I reviewed your".
func talksAbout(before []string) bool {
	if prose.Vocabulary("before until once sebelum").Any(before[max(len(before)-4, 0):]) ||
		prose.Phrase(before, "before i can", "before we can") {
		return true
	}
	for i := len(before) - 1; i >= max(len(before)-3, 1); i-- {
		if prose.Vocabulary("the your this that my").Has(before[i]) {
			return !presenting.Has(before[i-1])
		}
	}
	return prose.Vocabulary("to can not cannot can't tentang pada dalam dari sesuai").Has(prose.At(before, len(before)-1))
}
