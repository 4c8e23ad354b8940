package word

import "strings"

// Match reports whether words certainly match a pattern such as "go test *",
// already split. A * within a pattern word matches any text of one word; a *
// that stands alone matches any number of words, none included. A word that is
// not literal is matched only by a * that covers all that is unknown of it.
func Match(pattern []string, words []Word) bool {
	return wildcard(len(pattern), len(words),
		func(p int) bool { return pattern[p] == "*" },
		func(p, i int) bool { return matchWord(pattern[p], words[i]) })
}

func matchWord(pattern string, word Word) bool {
	if !word.IsLiteral() && (word.Splits || word.Root != NoRoot || !strings.HasSuffix(pattern, "*")) {
		return false
	}
	return wildcard(len(pattern), len(word.Text),
		func(p int) bool { return pattern[p] == '*' },
		func(p, i int) bool { return pattern[p] == word.Text[i] })
}

// wildcard matches a pattern of m elements against n items.
func wildcard(m, n int, isStar func(p int) bool, matches func(p, i int) bool) bool {
	p, star, resume := 0, -1, 0
	for i := 0; i < n; {
		switch {
		case p < m && isStar(p):
			star, resume, p = p, i, p+1
		case p < m && matches(p, i):
			p, i = p+1, i+1
		case star >= 0:
			resume++
			p, i = star+1, resume
		default:
			return false
		}
	}
	for p < m && isStar(p) {
		p++
	}
	return p == m
}
