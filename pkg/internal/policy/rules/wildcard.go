package rules

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// match reports whether pattern matches the whole of s. Its one wildcard, *,
// stands for any text, slashes and line breaks included.
func match(pattern, s string) bool {
	head, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return head == s
	}
	s, ok := strings.CutPrefix(s, head)
	for ok {
		var piece string
		if piece, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(s, piece)
		}
		_, s, ok = strings.Cut(s, piece)
	}
	return false
}

// fold gives one spelling to all the names that a Mac takes for the same file.
func fold(s string) string { return strings.ToLower(norm.NFC.String(s)) }
