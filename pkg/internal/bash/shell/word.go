package shell

import (
	"path"
	"strings"
)

// A Root is a directory that a word starts at and that only the environment
// can name. It is taken to be an absolute path without blanks.
type Root int

// The directories that a word can start at.
const (
	NoRoot Root = iota
	Home        // ~, ~user or $HOME
	Start       // the directory the script starts in: $PWD before any cd
)

// A Word is what is known of one argument once the shell has expanded it.
type Word struct {
	Span Span
	Root Root
	User string // whose home, for ~user

	// Text is what follows Root, up to the first glob or run-time part. For a
	// literal word it is the whole value, with quotes removed.
	Text string

	// Pattern is all that follows Root, in the syntax of [path.Match], with *
	// for each run-time part. It is empty unless Glob or Dynamic is set.
	Pattern string

	Glob    bool // names the files that match Pattern
	Dynamic bool // has a part that is not known until run time
	Many    bool // may become no word, or several
	Splits  bool // and those after the first need not match Pattern
	Dash    bool // it, or a word that it becomes, may start with a dash
	Numeric bool // Dynamic, but each run-time part is an integer
	Number  bool // all of it is certainly a number, or blank
	Pipe    bool // a process substitution

	shown string // see String
}

// Literal returns the word that stands for exactly s.
func Literal(s string) Word {
	return Word{Text: s, Dash: strings.HasPrefix(s, "-"), Number: isNumeral(s)}
}

// IsLiteral reports whether Text is the word's whole value.
func (w Word) IsLiteral() bool { return w.Root == NoRoot && !w.Glob && !w.Dynamic }

// OnlyDigits reports whether the word certainly holds nothing but digits. It may be empty.
func (w Word) OnlyDigits() bool { return w.Is("") || w.IsLiteral() && isDigits(w.Text) }

// Is reports whether the word is certainly s.
func (w Word) Is(s string) bool { return w.Text == s && w.IsLiteral() }

// CouldBe reports whether the word, or one that it becomes, might be s.
func (w Word) CouldBe(s string) bool {
	switch {
	case w.IsLiteral():
		return w.Text == s
	case strings.HasPrefix(s, "-") && !w.Dash:
		return false
	case w.Splits:
		return true
	case w.Root != NoRoot:
		return strings.HasPrefix(s, "/")
	}
	suffix := w.Pattern[strings.LastIndexAny(w.Pattern, `*?]\`)+1:]
	return strings.HasPrefix(s, w.Text) && strings.HasSuffix(s, suffix)
}

// String returns the word's value, with $HOME or $PWD for its root, globs as
// written, and ${_} for each run-time part.
func (w Word) String() string {
	if w.shown == "" {
		return w.Text
	}
	return w.shown
}

// Example returns the value of a literal word, or that of a Numeric one when
// each of its integers is 1.
func (w Word) Example() (string, bool) {
	if w.Numeric {
		return strings.ReplaceAll(w.shown, placeholder, "1"), true
	}
	return w.Text, w.IsLiteral()
}

// placeholder is shell text whose value is never known.
const placeholder = "${_}"

// From returns the word without the first n bytes of its Text: the value in
// --flag=value or of=file. The word must have no Root.
func (w Word) From(n int) Word {
	if w.IsLiteral() {
		rest := Literal(w.Text[n:])
		rest.Span = w.Span
		return rest
	}
	w.Pattern = strings.TrimPrefix(w.Pattern, escapeGlob(w.Text[:n]))
	w.Text, w.shown = w.Text[n:], w.String()[n:]
	w.Dash = w.Splits || w.Text == "" || w.Text[0] == '-'
	if rest, ok := strings.CutPrefix(w.shown, "$HOME"); ok && w.Text == "" && !w.Glob && !strings.Contains(rest, "$") {
		return Word{Span: w.Span, Root: Home, Text: rest, shown: w.shown}
	}
	return w
}

// value turns the word back into what a variable that is given it would hold.
func (w Word) value() value {
	var v value
	switch w.Root {
	case Home:
		v = value{{homeDir, w.User}}
	case Start:
		v = value{{kind: startDir}}
	}
	switch {
	case w.Number && !w.Dash && w.Dynamic && !w.Numeric:
		return value{{kind: digits}}
	case w.Splits && w.Dash:
		return value{{kind: anything}}
	case w.Splits:
		return value{{kind: noDash}}
	case w.Numeric && w.Pattern == "*":
		return value{{kind: integer}}
	case w.Dynamic && w.Text == "" && w.Root == NoRoot && !w.Dash:
		return value{{kind: noDash}}
	case w.Dynamic:
		return append(v, piece{fixed, w.Text}, piece{kind: anything})
	case w.Glob:
		return append(v, piece{fixed, w.Text}, piece{matched, strings.TrimPrefix(w.Pattern, escapeGlob(w.Text))})
	}
	return append(v, piece{fixed, w.Text})
}

// join returns the words as one, the way eval reads them.
func join(words []Word) Word {
	if len(words) == 0 {
		return Word{}
	}
	texts := make([]string, len(words))
	joined := Word{Span: Span{words[0].Span.Start, max(words[0].Span.End, words[len(words)-1].Span.End)}}
	for i, w := range words {
		texts[i] = w.String()
		joined.Dynamic = joined.Dynamic || !w.IsLiteral()
	}
	if joined.Dynamic {
		joined.shown = strings.Join(texts, " ")
	} else {
		joined.Text = strings.Join(texts, " ")
	}
	return joined
}

// inDir returns the directory that cd reaches from dir.
func inDir(dir value, target Word) value {
	to := target.value()
	switch {
	case target.IsLiteral() && path.IsAbs(target.Text):
		return textValue(path.Clean(target.Text))
	case target.Root != NoRoot || path.IsAbs(target.Text):
		return to
	case target.Dynamic && target.Text == "":
		return value{{kind: noDash}}
	}
	const longest = 1024
	if dir.size()+to.size() > longest {
		return value{{kind: noDash}}
	}
	if last := len(dir) - 1; last >= 0 && dir[last].kind == fixed && target.IsLiteral() {
		return dir[:last].concat(textValue(dir[last].text + "/" + target.Text))
	}
	return dir.concat(textValue("/")).concat(to)
}

func escapeGlob(s string) string {
	if !strings.ContainsAny(s, `*?[\`) {
		return s
	}
	var b strings.Builder
	for _, c := range []byte(s) {
		if strings.IndexByte(`*?[\`, c) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}
