package followup

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// announces reports whether a clause says what the agent is about to do.
func announces(words []string) bool {
	if prose.Phrase(words, "let me know", "let me summarize", "let me recap", "i'll leave", "i'll stop", "i'll wait",
		"i'll be", "i will leave", "i will not", "tidak akan", "anda bisa", "anda dapat", "kamu bisa") {
		return false
	}
	if prose.Phrase(words, "let me", "let's", "i'll", "i will", "we'll", "we will", "i'm going to", "i am going to",
		"i need to", "we need to", "i still", "have yet to", "i should", "i must", "about to", "moving on", "moving to", "on to the",
		"next up", "next is", "next step is", "saya akan", "akan saya", "kita akan", "mari", "saya perlu", "saya lanjut", "lanjut ke") {
		return true
	}
	first, second := words[0], prose.At(words, 1)
	switch {
	case prose.Vocabulary("now next then sekarang selanjutnya berikutnya").Has(first):
		// "Now the handler" announces; "Now it works" and "Next steps" do not.
		return second == "" && first != "now" || activities.Has(second) || strings.HasSuffix(first, "nya") ||
			prose.Vocabulary("for to on onto saya kita").Has(second) ||
			second == "the" && len(words) <= 4 && !checksPass(words) && !givesVerdict(words) && !slices.Contains(words, "works")
	case first == "i'm", first == "i" && second == "am":
		return activities.Any(words[:min(4, len(words))])
	}
	last := words[len(words)-1]
	switch {
	case first == "time", first == "need":
		return second == "to"
	case activities.Has(first):
		// "Checking the logs" is under way; "Running it prints a table" has a verb of its own.
		return last == "now" || last == "next" || len(words) <= 4 && prose.Vocabulary("the it to on tests again").Has(second) ||
			prose.Vocabulary("continuing proceeding starting investigating retrying beginning lanjut menunggu").Has(first)
	}
	return last == "next" && slices.Contains(words, "is")
}

// offers reports whether a sentence leaves the next move to the user.
func offers(sentence string) bool {
	return prose.Phrase(prose.Words(sentence), "if you", "if so", "if yes", "if not", "otherwise", "you can", "you may", "you'll", "you could", "you should", "you want",
		"you'd like", "once you", "when you", "let me know", "say the word", "tell me", "if needed", "jika anda", "kalau mau", "silakan")
}

// remains reports whether a clause says that something is undone or broken.
func remains(words []string) bool {
	for i, word := range words {
		before, next := words[max(i-4, 0):i], prose.At(words, i+1)
		negated := slices.ContainsFunc(before, isNegation)
		switch {
		case word == "belum", word == "yet" && negated, prose.Vocabulary("unfinished incomplete").Has(word) && !reportsChange(words):
			return true
		case verdicts.Has(word), passes.Has(word), prose.Vocabulary("finish fix work working compile").Has(word):
			isDenied := slices.ContainsFunc(words[max(i-2, 0):i], func(w string) bool { return isNegation(w) && w != "no" && w != "nothing" })
			isDescribed := prose.Vocabulary("previously when if that").Any(words[:i])
			if isDenied && !isDescribed || prose.Vocabulary("almost nearly partially partly mostly half hampir").Has(prose.At(words, i-1)) {
				return true
			}
		case negated:
		case word == "still", word == "masih":
			if undone.Has(next) {
				return true
			}
		case failures.Has(word):
			isHistory := reportsChange(words) || passes.Any(words[i:]) || prose.Vocabulary("was were previously when if would").Any(words)
			if prose.Vocabulary("still masih").Any(before) || !isHistory && (checks.Any(before) || isCount(prose.At(words, i-1))) {
				return true
			}
		case prose.Vocabulary("remain remains remaining left todo tersisa tinggal").Has(word):
			if isLeftOver(words, i) {
				return true
			}
		}
	}
	return prose.Phrase(words, "in progress", "more to do", "more to go", "more to fix", "more thing to", "with errors", "sedang")
}

// isLeftOver tells "two files remain" from "the API remains stable" and "I left it".
func isLeftOver(words []string, i int) bool {
	if reportsChange(words) || givesVerdict(words) || checksPass(words) || prose.Vocabulary("no nothing none").Has(words[0]) {
		return false
	}
	next := prose.At(words, i+1)
	if words[i] == "tinggal" { // "tinggal di-merge" leaves the last move to the user
		return !prose.Vocabulary("merge review deploy pakai coba anda kamu").Has(strings.TrimLeft(strings.TrimPrefix(next, "di"), "-"))
	}
	return next == "" || prose.Vocabulary("to is work tasks steps items").Has(next) || strings.HasPrefix(words[i], "t")
}

// excuses reports whether a sentence sets a failure outside the task.
func excuses(sentence string) bool {
	return prose.Phrase(prose.Words(sentence), "pre-existing", "preexisting", "unrelated", "on main", "out of scope", "as before", "you still", "you need")
}
