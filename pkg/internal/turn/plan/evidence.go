package plan

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// isPlan weighs what introduces r, how its steps are worded and what follows
// it. The less the introduction says, the more the rest has to.
func (o *outline) isPlan(r *run, document bool) bool {
	if r.cue == aside || 2*count(r.steps, isRemark) > len(r.steps) || !slices.ContainsFunc(r.steps, func(s Step) bool { return !s.Done }) {
		return false
	}
	if r.cue >= announced && r.source != o.title {
		return true
	}
	closing := o.closing(r)
	instructs := 2*count(r.steps, isInstruction) >= len(r.steps)
	switch {
	case document:
		return r.cue >= work || r.level > 0 || instructs
	case offersChoice(closing):
		return false
	case r.inPlan && r.cue >= work, r.cue == procedure && o.hasSection(checkWords):
		return true
	case !instructs || len(r.steps) < 2:
		return false
	case r.inPlan, r.cue == procedure, asksToStart(closing), intends(prose.Words(r.steps[0].Text)):
		return true
	case r.form < checkbox:
		return false
	}
	// With no words around it, a list of instructions is a plan file.
	return r.cue == work || r.form == headed || r.first == 0 || o.title == 0
}

// isDocument reports whether the text has the shape of a written plan: a title
// that is an instruction, or any title and a section such as Context or Verification.
func (o *outline) isDocument() bool {
	if o.title < 0 || o.titleCue() == aside {
		return false
	}
	if opening := prose.Words(o.entries[0].Text); o.title > 0 && pastWords.Any(opening) && !planWords.Any(opening) {
		return false
	}
	return isInstruction(o.entries[o.title].Step) || o.hasSection(stepWords) || o.hasSection(contextWords) || o.hasSection(checkWords)
}

func (o *outline) hasSection(names prose.Vocabulary) bool {
	return slices.ContainsFunc(o.entries[o.title+1:], func(e entry) bool {
		return e.level > 0 && e.form == notStep && names.Has(prose.At(prose.Words(e.Text), 0))
	})
}

// findTitle returns the first heading if it stands above all others, or -1.
func findTitle(entries []entry) int {
	i := slices.IndexFunc(entries, func(e entry) bool { return e.level == 1 })
	if i < 0 && len(entries) > 0 && entries[0].level > 0 && headingCue(entries[0].Text) == noCue {
		i = 0
	}
	if i < 0 || entries[i].form == headed || slices.ContainsFunc(entries[i+1:], func(e entry) bool { return e.level == 1 }) {
		return -1
	}
	return i
}

// titleCue reads the title, which may name any subject, tests and options included.
func (o *outline) titleCue() cue {
	title := o.entries[o.title].Text
	c, words := headingCue(title), prose.Words(title)
	isReport := (reportWords + " " + planWords + " " + choiceWords).Any(words) || prose.At(words, 0) == "how"
	if c == aside && !pastWords.Any(words) && (!isReport || o.isFramed()) {
		return noCue
	}
	return c
}

// isFramed reports whether the text has both of the sections that frame a plan.
func (o *outline) isFramed() bool { return o.hasSection(contextWords) && o.hasSection(checkWords) }

// closing returns the words of the first paragraph after r, and of the text's last.
func (o *outline) closing(r *run) []string {
	var words []string
	for _, i := range []int{r.last + 1, len(o.entries) - 1} {
		if i > r.last && i < len(o.entries) && o.entries[i].form == notStep {
			text := o.entries[i].Text
			words = append(words, prose.Words(text[max(len(text)-300, 0):])...)
		}
	}
	return words
}

func offersChoice(words []string) bool {
	return prose.Phrase(words, "which one", "which option", "which approach", "which of", "which do", "which would",
		"which way", "which direction", "which should", "pick one", "you prefer", "yang mana", "pilih")
}

func asksToStart(words []string) bool {
	return prose.Phrase(words, "proceed", "go ahead", "this plan", "shall i start", "sound good", "approve", "lanjutkan")
}

func count(steps []Step, is func(Step) bool) int {
	n := 0
	for _, s := range steps {
		if is(s) {
			n++
		}
	}
	return n
}

// openers returns the first word of a step and the first after its title, as in
// "Parser: accept tabs".
func openers(s Step) []string {
	text := prose.MaskCode(s.Text)
	parts := []string{text}
	if _, detail, ok := strings.Cut(strings.NewReplacer(" - ", ": ", "—", ": ", "–", ": ").Replace(text), ": "); ok {
		parts = append(parts, detail)
	}
	for i, part := range parts {
		words := prose.Words(part)
		for len(words) > 1 && prose.Vocabulary("i i've i'll we we'll first then next finally also in code saya lalu").Has(words[0]) {
			words = words[1:]
		}
		parts[i] = prose.At(words, 0)
	}
	return parts
}

// isInstruction reports whether s opens with a known verb, or with a word that
// takes an object as one does: "Freeze the clock".
func isInstruction(s Step) bool {
	words := prose.Words(s.Text)
	if prose.Vocabulary("the a an all each every").Has(prose.At(words, 1)) {
		first := words[0]
		isOther := prose.Vocabulary("when if is are was does do can should how what why where which only both all at after before").Has(first)
		if !isOther && !prepositions.Has(first) && !isPast(first) && !strings.HasSuffix(first, "s") && !strings.HasSuffix(first, "ing") {
			return true
		}
	}
	return verbs.Any(openers(s))
}

// isRemark reports whether s asks, offers or reports rather than proposes.
func isRemark(s Step) bool {
	words := openers(s)
	if isQuestion(s.Text) || prose.Vocabulary("option alternative opsi").Has(words[0]) && len(words) > 1 || strings.HasSuffix(s.Text, "✅") {
		return true
	}
	return slices.ContainsFunc(words, isPast) && (!verbs.Any(words) || verbs.Has(words[0]) && pastWords.Has(prose.At(words, 1)))
}

func isPast(word string) bool {
	isAdjective := prose.Vocabulary("shared embed unused nested advanced automated").Has(word)
	return irregularPast.Has(word) || word == "done" || strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") && !isAdjective
}

func isQuestion(text string) bool {
	return strings.HasSuffix(text, "?") || strings.Contains(prose.MaskCode(text), "? ") && !isInstruction(Step{Text: text})
}

func endsInColon(text string) bool { return strings.HasSuffix(text, ":") }

// promises reports whether a lead-in such as "To fix it I will:" turns from an
// aside to the work itself.
func promises(lead string) bool {
	sentences := prose.Sentences(lead)
	words := prose.Words(prose.At(sentences, len(sentences)-1))
	return endsInColon(lead) && intends(words) && !checkWords.Any(words)
}

// namesOpening reports whether title is that of a document's opening section.
func namesOpening(title string) bool {
	words := prose.Words(title)
	return len(words) <= 2 && (contextWords + " overview summary introduction").Has(prose.At(words, 0))
}
