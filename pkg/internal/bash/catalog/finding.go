package catalog

import (
	"slices"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

// A Verdict says what a use of a program does. A higher one is worse.
type Verdict int

// The verdicts.
const (
	ReadOnly    Verdict = iota
	ServiceRead         // queries the service that the user configured, as gh does
	AddressRead         // queries an address that the command names, as curl does
	Unknown
	Mutating
)

// A Finding is a verdict and its grounds. The zero Finding has no objection.
type Finding struct {
	Verdict Verdict
	Reason  string     // a clause, as in "sort -o writes a file"
	Word    shell.Span // the word that decided
}

// Or returns the worse of two findings, or f if they are as bad.
func (f Finding) Or(other Finding) Finding {
	if other.Verdict > f.Verdict {
		return other
	}
	return f
}

// A Call is one use of a program, as a [Program.Check] sees it.
type Call struct {
	Name     string       // with its subcommands, as in "git config"
	Word     shell.Word   // the last word of Name
	Args     []shell.Word // all that follows Name
	Flags    []shell.Arg
	Operands []shell.Word // with AnyFlag, also words that might be flags; see [shell.Word.Dash]
}

// Has reports whether any of the listed flags, spelled without =, was given.
func (c Call) Has(flags string) bool {
	return slices.ContainsFunc(c.Flags, func(f shell.Arg) bool { return shell.HasWord(flags, f.Name) })
}

// Values returns the values given to the listed flags, spelled without =.
func (c Call) Values(flags string) []shell.Word {
	var values []shell.Word
	for _, f := range c.Flags {
		if f.HasValue && shell.HasWord(flags, f.Name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Finding blames word, for a reason that continues the call's name.
func (c Call) Finding(verdict Verdict, word shell.Word, reason string) Finding {
	return Finding{verdict, c.Name + " " + reason, word.Span}
}

// Discards reports whether writing to the file changes nothing: it is
// /dev/null, the command's own output, or a process substitution.
func Discards(file shell.Word) bool {
	return file.Pipe || file.IsLiteral() && shell.HasWord("/dev/null /dev/stdout /dev/stderr /dev/fd/1 /dev/fd/2", file.Text)
}

// checkPlainValues refuses a value that looks like a flag. It is for programs
// that would read it as one, or that pick some flags out in a first pass.
func checkPlainValues(c Call) Finding {
	for _, flag := range c.Flags {
		if flag.HasValue && flag.Value.Dash && flag.Value.Span != flag.Word.Span {
			return c.Finding(Unknown, flag.Value, "could take this value for a flag; attach it with =")
		}
	}
	return Finding{}
}
