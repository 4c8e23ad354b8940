package followup

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// A claim is what a clause says about the state of the task.
type claim int

const (
	nothing    claim = iota
	changed          // "Implemented the parser."
	finished         // "All done.", "The tests pass."
	unfinished       // "Two tests still fail.", "Now the handler:"
)

// Complete reports whether text says that the task is finished: it gives a
// verdict or reports the work, and does not go on to name work that remains.
// Negated, future, conditional, quoted and partial claims do not count.
func Complete(text string) bool {
	state := nothing
	blocks := spoken(text)
	for i, b := range blocks {
		if b.IsItem() && strings.HasPrefix(b.Text, "[ ]") && state == changed {
			state = unfinished
		}
		// Under a verdict, a list describes the changes in whatever words they need.
		if b.Kind == prose.Code || b.IsItem() && state != nothing {
			continue
		}
		sentences := prose.Sentences(unquoted(b.Text))
		for j, sentence := range sentences {
			for _, c := range claims(sentence) {
				// Only a verdict on the whole outweighs work that was said to remain.
				if c >= finished || state == nothing {
					state = c
				}
			}
			if i == len(blocks)-1 && j == len(sentences)-1 && strings.HasSuffix(sentence, ":") {
				return false
			}
		}
	}
	return state == changed || state == finished
}

// claims reads the clauses of a sentence in order.
func claims(sentence string) []claim {
	var found []claim
	parts := clauses(sentence)
	if isQuestion(sentence) && len(parts) > 0 {
		parts = parts[:len(parts)-1]
	}
	offered, excused := offers(sentence), excuses(sentence)
	for _, words := range parts {
		switch {
		case announces(words) && !offered, remains(words) && !excused:
			return append(found, unfinished)
		case conditions.Has(words[0]), hearsay.Any(words) && !reportsChange(words):
			return found
		case isPartial(words) && (givesVerdict(words) || reportsChange(words)):
			return append(found, unfinished)
		case givesVerdict(words), checksPass(words):
			found = append(found, finished)
		case reportsChange(words), sumsUp(words):
			found = append(found, changed)
		}
	}
	return found
}

// asserted reports whether words[i] is stated as a fact.
func asserted(words []string, i int) bool {
	// "The bug where it would hang has been fixed": the subject has a clause of its own.
	if j := i - 2; j > 1 && prose.Vocabulary("bug issue problem crash").Has(words[1]) && words[0] == "the" &&
		prose.Vocabulary("where that").Has(words[2]) && prose.Phrase(words[j:i], "has been", "is now") {
		words, i = words[j:], 2
	}
	return !slices.ContainsFunc(words[:i], func(w string) bool { return isNegation(w) || hedges.Has(w) || conditions.Has(w) }) &&
		!prose.Vocabulary("if once when until unless after jika kalau setelah").Has(strings.Replace(prose.At(words, i+1), "only", "if", 1))
}

// asserts reports whether words state one of phrases as a fact.
func asserts(words []string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		before, _, found := strings.Cut(" "+strings.Join(words, " ")+" ", " "+phrase+" ")
		return found && asserted(words, len(strings.Fields(before)))
	})
}

func isNegation(word string) bool { return negations.Has(word) || strings.HasSuffix(word, "n't") }

// givesVerdict recognises "Done", "The migration is complete" and "Sudah selesai".
func givesVerdict(words []string) bool {
	if prose.Phrase(words, "nothing left", "nothing else to", "nothing more to", "nothing remains", "no further changes",
		"no further work", "no changes needed", "no changes were needed", "no changes are needed", "that should do it",
		"tidak ada lagi yang") || asserts(words, "good to go", "takes care of it", "taken care of") {
		return true
	}
	for i, word := range words {
		previous, next := prose.At(words, i-1), prose.At(words, i+1)
		if pair := previous + "-" + word; verdictPairs.Has(pair) && asserted(words, i-1) && (pair != "that's-it" && pair != "that's-all" || next == "") {
			return true
		}
		if !verdicts.Has(word) || !asserted(words, i) || chores.Any(words[max(i-2, 0):min(i+3, len(words))]) {
			continue
		}
		switch {
		case word == "ready":
			if next == "" || prose.Vocabulary("review merge ship use go commit you your release deploy").Any(words[i:]) {
				return true
			}
		case indonesianVerdicts.Has(word):
			return true
		case prose.Vocabulary("a an the to be being get of as").Has(previous): // "a complete list"
		case next == "", verdictFollowers.Has(next):
			return true
		}
	}
	return false
}

// checksPass recognises "All 42 tests pass" and "CI is green".
func checksPass(words []string) bool {
	i := slices.IndexFunc(words, passes.Has)
	return i >= 0 && (checks.Any(words[:i]) || words[i] == "berhasil" && i == len(words)-1 && !chores.Any(words) || words[0] == "all" || prose.IsNumber(prose.At(words, i-1))) &&
		asserted(words, i) && !isPartial(words) && !prose.Vocabulary("some most only few other before to").Any(words[:i]) &&
		!prose.Vocabulary("a an the code").Has(prose.At(words, i+1)) && !prose.Phrase(words, "before my", "except")
}

// reportsChange recognises "Implemented X", "I've fixed Y" and "Z has been renamed".
func reportsChange(words []string) bool {
	i := slices.IndexFunc(words, changes.Has)
	if i < 0 || !asserted(words, i) || chores.Has(prose.At(words, i+1)) {
		return false
	}
	if object := words[i:min(i+4, len(words))]; prose.Vocabulary("added created wrote menambahkan membuat").Has(words[i]) &&
		(scaffolding.Any(object) || slices.Contains(object, "failing")) {
		return false
	}
	isActive := !slices.ContainsFunc(words[:i], func(w string) bool { return !narrator.Has(w) })
	if indonesianChanges.Has(words[i]) {
		return prose.Vocabulary("sudah telah berhasil udah").Any(words[:i]) // Indonesian verbs have no tense
	}
	return isActive || prose.Vocabulary("been now i've successfully").Any(words[max(i-2, 0):i]) ||
		prose.Phrase(words[:i], "went ahead") || prose.Vocabulary("that this pr changes").Has(words[i-1]) ||
		prose.Vocabulary("is are").Has(words[i-1]) && (i == len(words)-1 || prose.Vocabulary("and across everywhere throughout").Has(words[i+1]))
}

// sumsUp recognises the opening of a summary, and "The parser now accepts tabs".
func sumsUp(words []string) bool {
	if prose.Phrase(words, "summary of changes", "summary of the changes", "summary of what", "what changed", "what i changed",
		"what i did", "everything looks good", "what was done", "changes made", "ringkasan perubahan") ||
		asserts(words, "up and running", "now up to date", "i set up", "i've set up", "berjalan dengan baik", "berjalan lancar", "berjalan normal") ||
		prose.Vocabulary("bug leak error errors warning warnings crash").Any(words) && asserts(words, "is gone", "are gone") {
		return true
	}
	if i := slices.IndexFunc(words, prose.Vocabulary("works working berfungsi").Has); i > 0 && asserted(words, i) &&
		prose.Vocabulary("everything fix now expected correctly again sudah").Any(words) && !prose.Vocabulary("how on i i'm").Any(words) {
		return true
	}
	i := slices.Index(words, "now")
	next := prose.At(words, i+1)
	return i > 0 && asserted(words, i) && !narrator.Has(words[i-1]) && strings.HasSuffix(next, "s") &&
		!prose.Vocabulary("fails crashes panics hangs is has shows let's").Has(next)
}

// isPartial reports whether words are about a part of the task: "step 1", "3 of 5".
func isPartial(words []string) bool {
	for i, word := range words {
		next := prose.At(words, i+1)
		count, total, _ := strings.Cut(word, "/")
		if prose.Vocabulary("of dari out").Has(next) {
			total = prose.At(words, i+2)
			if total == "of" || total == "the" {
				total = prose.At(words, i+3)
			}
		}
		if next == "percent" {
			total = "100"
		}
		if isCount(count) && isCount(total) {
			return count != total
		}
		if prose.Vocabulary("all last final every semua terakhir").Has(word) {
			return false
		}
		if parts.Has(word) && (isCount(next) || prose.Vocabulary("this that").Has(prose.At(words, i-1)) || next == "ini") || fractions.Has(word) && i <= 3 {
			return true
		}
	}
	return prose.Phrase(words, "so far", "some progress", "made progress", "good progress", "sejauh ini")
}

func isCount(word string) bool { return prose.IsNumber(word) || numerals.Has(word) }
