package prose

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var codeSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)``.+?``|`[^`]+`") })

// MaskCode replaces each code span in s with the word "code".
func MaskCode(s string) string { return codeSpan().ReplaceAllLiteralString(s, "code") }

// Sentences splits s into sentences, with code spans masked and the closing
// emphasis and brackets of each removed, so that it ends in its punctuation.
func Sentences(s string) []string {
	var sentences, fields []string
	flush := func() {
		if len(fields) > 0 {
			sentences = append(sentences, strings.TrimRightFunc(strings.Join(fields, " "), isDecoration))
			fields = fields[:0]
		}
	}
	for line := range strings.Lines(MaskCode(s)) {
		if unicode.IsUpper(rune(line[0])) { // a new line of thought, not a wrapped one
			flush()
		}
		for field := range strings.FieldsSeq(line) {
			bare := strings.TrimFunc(field, isDecoration)
			if bare == "" {
				continue
			}
			fields = append(fields, field)
			if strings.ContainsAny(bare[len(bare)-1:], ".!?") && !Vocabulary("e.g., i.e., vs., etc.").Has(bare) {
				flush()
			}
		}
	}
	flush()
	return sentences
}

func isDecoration(r rune) bool {
	return strings.ContainsRune("*_() \ufe0f", r) || unicode.Is(unicode.So, r)
}

// Words returns the words of s in lower case. Contractions, hyphenated words,
// file names and fractions each stay one word.
func Words(s string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.ReplaceAll(s, "’", "'")), isSeparator) {
		if word = strings.Trim(word, joiners); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// Clauses splits a sentence at its punctuation, and returns the words of each part.
func Clauses(sentence string) [][]string {
	var clauses [][]string
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(sentence, " - ", ","), isPause) {
		if words := Words(part); len(words) > 0 {
			clauses = append(clauses, words)
		}
	}
	return clauses
}

func isPause(r rune) bool { return strings.ContainsRune(",;:()—–", r) }

const joiners = "'-_./"

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
}

// At returns s[i], or the zero value if there is no such element.
func At[T any](s []T, i int) (element T) {
	if 0 <= i && i < len(s) {
		element = s[i]
	}
	return element
}

// IsNumber reports whether word is made of digits.
func IsNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// Vocabulary is a set of words and phrases, separated by commas. Unlike a map it can
// be a constant, and so costs nothing at start-up.
type Vocabulary string

// Has reports whether word is in v.
func (v Vocabulary) Has(word string) bool { return v.In([]string{word}) }

// In reports whether words hold a member of v.
func (v Vocabulary) In(words []string) bool { return v.Index(words) >= 0 }

// Opens reports whether words begin with a member of v.
func (v Vocabulary) Opens(words []string) bool { return len(v.Trim(words)) < len(words) }

// Trim returns words without the member of v that they begin with, if any.
func (v Vocabulary) Trim(words []string) []string {
	for phrase := range strings.SplitSeq(string(v), ",") {
		phrase = strings.TrimSpace(phrase)
		if n := strings.Count(phrase, " ") + 1; n <= len(words) && strings.Join(words[:n], " ") == phrase {
			return words[n:]
		}
	}
	return words
}

// Index returns where the first member of v begins in words, or -1.
func (v Vocabulary) Index(words []string) int {
	for i, word := range words {
		if strings.Contains(string(v), word) && v.Opens(words[i:]) {
			return i
		}
	}
	return -1
}
