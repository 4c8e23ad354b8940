// Package readonly decides whether a shell command changes anything, without
// running it.
//
// [Check] parses the command as bash, finds every program that it could run,
// and compares each, flag by flag, with an allow-list. What it cannot prove is
// [Unknown], so a caller that runs only what [Result.ReadOnly] passes fails safe.
//
// The answer depends on the text and the [Options] alone: Check reads no file
// and no environment variable, and is safe for concurrent use. It therefore
// assumes an ordinary machine, on which PATH, shell aliases and a repository's
// git configuration do nothing hostile. It predicts; it is not a sandbox. A
// read-only command may still read a secret or run for ever.
//
// # Compatibility
//
// The exported names and the spelling of verdicts are stable. The verdict on a
// given command may change as the allow-list grows or is corrected, and reasons
// are for people to read.
package readonly

import "github.com/pmode/pmode/pkg/internal/bash/classify"

// A Verdict says what a command does.
type Verdict string

// The verdicts, from best to worst.
const (
	ReadOnly    Verdict = "read-only"    // changes nothing
	NetworkRead Verdict = "network-read" // changes nothing, but queries another machine
	Unknown     Verdict = "unknown"      // cannot be proved either way, or is not valid shell
	Mutating    Verdict = "mutating"     // is known to write
)

// NetworkReads says which network reads count as read-only.
type NetworkReads string

// The settings of [Options.NetworkReads]. Any other acts as NoNetwork.
const (
	// Services, the default, passes tools that query the service that the user
	// configured, such as "gh pr view", but not an address named in the command.
	Services   NetworkReads = "services"
	AllNetwork NetworkReads = "all"
	NoNetwork  NetworkReads = "none"
)

// Options adjust what counts as read-only. The zero value is ready to use.
type Options struct {
	NetworkReads NetworkReads

	// ReadOnlyCommands lists commands to take as read-only, such as "go test *".
	// A * that stands alone matches any number of words, and within a word any
	// text. Redirections, substitutions and other commands around a match are
	// still judged. A pattern with an open quote or an operator matches nothing.
	ReadOnlyCommands []string
}

// A Result is the verdict on a whole command, which is that on its worst part.
type Result struct {
	Verdict  Verdict `json:"verdict"`
	ReadOnly bool    `json:"readOnly"` // Verdict is ReadOnly, or a NetworkRead that the options pass
	Reason   string  `json:"reason"`   // may quote the command, control characters included
	Parts    []Part  `json:"parts"`
}

// A Part is the verdict on one simple command, or on a construct that could
// hide one. Parts are in order of Start, and one may lie within another.
type Part struct {
	Span
	Verdict  Verdict `json:"verdict"`
	ReadOnly bool    `json:"readOnly"`
	Reason   string  `json:"reason,omitempty"`
	Word     Span    `json:"word,omitzero"` // what decided, if there is a Reason
}

// A Span is the bytes command[Start:End].
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Check judges a shell command, which may be a script of many lines. One that
// is over 1 MiB, or nested more than 64 deep, is [Unknown].
func Check(command string, opts Options) Result {
	r := classify.Source(command, classify.Options{
		NetworkReads: classify.NetworkReads(opts.NetworkReads),
		Vouched:      classify.Vouch(opts.ReadOnlyCommands),
	})
	parts := make([]Part, len(r.Parts))
	for i, p := range r.Parts {
		parts[i] = Part{Span(p.Span), Verdict(p.Verdict), p.ReadOnly, p.Reason, Span(p.Word)}
	}
	return Result{Verdict(r.Verdict), r.ReadOnly, r.Reason, parts}
}
