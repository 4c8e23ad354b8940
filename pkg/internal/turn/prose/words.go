package prose

import (
	"slices"
	"strings"
	"unicode"
)

// MaskCode replaces each code span in s with the word "code".
func MaskCode(s string) string {
	var b strings.Builder
	for {
		before, span, after := CutCode(s)
		b.WriteString(before)
		if span == "" {
			return b.String()
		}
		b.WriteString("code")
		s = after
	}
}

// CutCode cuts s around its first code span, which keeps its backticks. After
// backticks that are never closed it looks no further, so the time stays linear.
func CutCode(s string) (before, span, after string) {
	start, end := backticks(s, 0)
	for i, j := backticks(s, end); i < j; i, j = backticks(s, j) {
		if j-i == end-start {
			return s[:start], s[start:j], s[j:]
		}
	}
	return s, "", ""
}

// backticks finds the first run of backticks in s[from:].
func backticks(s string, from int) (start, end int) {
	i := strings.IndexByte(s[from:], '`')
	if i < 0 {
		return len(s), len(s)
	}
	return from + i, len(s) - len(strings.TrimLeft(s[from+i:], "`"))
}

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
			if strings.ContainsAny(bare[len(bare)-1:], ".!?") && !Vocabulary("e.g. i.e. vs. etc.").Has(bare) {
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

const joiners = "'-_./"

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
}

// At returns words[i], or "" if there is no such word.
func At(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

// IsNumber reports whether word is made of digits.
func IsNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// Vocabulary is a set of words separated by white space. Unlike a map it can be
// a constant, and so costs nothing at start-up.
type Vocabulary string

// Has reports whether word is in v.
func (v Vocabulary) Has(word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(string(v[from:]), word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || v[start-1] <= ' ') && (end == len(v) || v[end] <= ' ') {
			return true
		}
		from = end
	}
	return false
}

// Any reports whether one of words is in v.
func (v Vocabulary) Any(words []string) bool { return slices.ContainsFunc(words, v.Has) }

// Phrase reports whether words holds one of phrases.
func Phrase(words []string, phrases ...string) bool {
	joined := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(joined, " "+p+" ") })
}
