package program

import (
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/word"
)

// An objection is a scanner's reason not to pass a sed or awk program.
type objection struct {
	verdict Verdict
	reason  string
}

func notUnderstood() *objection { return &objection{Unknown, "has a program that is not understood"} }

// isStream leaves out /dev/fd/N, which sed and awk would really open: if the
// shell closed that descriptor, it is one of their input files.
func isStream(file string) bool { return word.List("/dev/null /dev/stdout /dev/stderr").Has(file) }

// scanProgram judges the program that words hold, a line each.
func scanProgram(c Call, words []word.Word, scan func(string) *objection) Finding {
	if len(words) == 0 {
		return Finding{}
	}
	lines := make([]string, len(words))
	for i, w := range words {
		var known bool
		if lines[i], known = w.Example(); !known || w.Many {
			return c.Finding(Unknown, w, "has a program that is not known until run time")
		}
	}
	o := scan(strings.Join(lines, "\n"))
	if o == nil {
		return Finding{}
	}
	whole := word.Word{Span: word.Span{Start: words[0].Span.Start, End: max(words[0].Span.End, words[len(words)-1].Span.End)}}
	return c.Finding(o.verdict, whole, o.reason)
}

// A cursor is the text that a scanner has yet to read.
type cursor struct{ rest string }

// next consumes one byte, or returns 0 at the end.
func (c *cursor) next() byte {
	if c.rest == "" {
		return 0
	}
	b := c.rest[0]
	c.rest = c.rest[1:]
	return b
}

// take consumes prefix if it comes next.
func (c *cursor) take(prefix string) bool {
	var ok bool
	c.rest, ok = strings.CutPrefix(c.rest, prefix)
	return ok
}

// skip consumes and returns a run of the bytes in set.
func (c *cursor) skip(set string) string {
	n := 0
	for n < len(c.rest) && strings.IndexByte(set, c.rest[n]) >= 0 {
		n++
	}
	run := c.rest[:n]
	c.rest = c.rest[n:]
	return run
}

// line consumes and returns the text before the next line feed.
func (c *cursor) line() string {
	line, _, _ := strings.Cut(c.rest, "\n")
	c.rest = c.rest[len(line):]
	return line
}

// at reports whether the text ends here or goes on with a byte of set.
func (c *cursor) at(set string) bool { return c.rest == "" || strings.IndexByte(set, c.rest[0]) >= 0 }

const (
	blanks    = " \t"
	digits    = "0123456789"
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameBytes = letters + digits + "_"
)
