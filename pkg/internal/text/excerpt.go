package text

import "fmt"

// Excerpt is like Cut, but warns of the cut, for a reader who is about to approve the whole.
func Excerpt(s string, limit int) string {
	if cut := Cut(s, limit); cut != s {
		return fmt.Sprintf("%s\n(too long to show whole: %d bytes)", cut, len(s))
	}
	return s
}
