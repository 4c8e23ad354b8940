package followup

import "strings"

// Complete reports whether text says that the task is finished.
func Complete(text string) bool {
	return strings.HasPrefix(text, "All done") || strings.HasPrefix(text, "Done.")
}

// Question reports whether text ends in a question to the user.
func Question(text string) bool { return strings.HasSuffix(strings.TrimSpace(text), "?") }
