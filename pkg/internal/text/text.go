// Package text keeps other people's words harmless and short when pmode shows them.
package text

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Line escapes everything in s that a terminal would act on or hide, line breaks
// included, so that s reads as the one line of text it claims to be.
func Line(s string) string { return escape(s, "") }

// Block is like Line but keeps line feeds and tabs.
func Block(s string) string { return escape(s, "\n\t") }

func escape(s, keep string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		invalid := r == utf8.RuneError && size == 1
		if !invalid && (unicode.IsGraphic(r) || strings.ContainsRune(keep, r)) {
			b.WriteString(s[:size])
		} else {
			quoted := strconv.Quote(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[size:]
	}
	return b.String()
}

// JSON escapes, in encoded JSON, the control characters that JSON itself allows.
func JSON(encoded string) string {
	var b strings.Builder
	for _, r := range encoded {
		if r < 0x7f || !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// NewReader decodes a text file by its byte order mark, and as UTF-8 if it has none.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, xunicode.BOMOverride(transform.Nop))
}

// Cut shortens s to at most limit characters by dropping its middle, because a
// command or path is recognised by both of its ends.
func Cut(s string, limit int) string {
	const mark = "… […] …"
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	room := max(limit-utf8.RuneCountInString(mark), 0)
	head, tail := 0, len(s)
	for i := range room {
		if i < room*65/100 {
			_, size := utf8.DecodeRuneInString(s[head:])
			head += size
		} else {
			_, size := utf8.DecodeLastRuneInString(s[:tail])
			tail -= size
		}
	}
	return s[:head] + mark + s[tail:]
}

// Count writes n with its noun: "1 step", "2 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Likewise ends a sentence about the first of several things with the count of the others, if there are any.
func Likewise(others int) string {
	if others == 0 {
		return ""
	}
	return fmt.Sprintf("; likewise %d more", others)
}
