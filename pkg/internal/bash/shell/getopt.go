package shell

import (
	"iter"
	"strings"
)

// A Getopt describes how a program reads its arguments.
//
// Flags are written as in a manual, separated by spaces:
//
//	-v  --verbose   takes no value
//	-o=  --output=  takes one, attached or as the next word
//	-i[=]  --color[=]  may take one, but only attached
//	--arg==         takes two
//	-name=          a long flag with one dash
//	-#              a number, as in head -20
type Getopt struct {
	Flags []string // lists of flags; [Arg.List] says which one held a flag

	InOrder    bool // flags end at the first operand, as POSIX has it
	Abbreviate bool // a long flag may be cut to a prefix that no other listed flag has
	SingleDash bool // as in Go's flag package: -ab is one flag, and --ab is the same
}

// An ArgKind says what part an argument plays.
type ArgKind int

// The kinds of argument.
const (
	Operand ArgKind = iota
	Flag
	Unsure // not known until run time, and could be or become any flag
)

// An Arg is one flag or operand. A cluster such as -la yields an Arg for each letter.
type Arg struct {
	Kind  ArgKind
	Word  Word // the word it stands in
	Index int  // of Word in the arguments

	Name     string // of a flag, in full and with its dashes
	List     int    // the index in [Getopt.Flags] of the list that has it, or -1
	Value    Word
	HasValue bool
	Surplus  bool // the value is attached to a flag that is listed without one

	AfterDashes bool // an operand that follows --
}

type arity int

const (
	noValue arity = iota
	optionalValue
	oneValue
	twoValues
)

// Scan yields args as flags and operands. An unlisted flag is taken to have no
// value unless = attaches one.
func (g Getopt) Scan(args []Word) iter.Seq[Arg] {
	return func(yield func(Arg) bool) {
		s := scanner{Getopt: g, args: args, yield: yield}
		for ended, dashes := false, false; s.next < len(args) && !s.stopped; {
			word := args[s.next]
			arg := Arg{Word: word, Index: s.next, List: -1, AfterDashes: dashes}
			s.next++
			switch {
			case ended || !word.Dash || word.Is("-"):
				ended = ended || g.InOrder
				s.emit(arg)
			case word.Is("--"):
				ended, dashes = true, true
			case word.Splits || len(word.Text) < 2 && !(word.Numeric && word.Pattern == "-*"):
				arg.Kind = Unsure
				s.emit(arg)
			default:
				arg.Kind = Flag
				s.flags(arg)
			}
		}
	}
}

type scanner struct {
	Getopt
	args    []Word
	next    int
	yield   func(Arg) bool
	stopped bool
}

func (s *scanner) emit(arg Arg) { s.stopped = s.stopped || !s.yield(arg) }

// flags reads a word that starts with a dash.
func (s *scanner) flags(arg Arg) {
	word := arg.Word
	if example, ok := word.Example(); ok && isDigits(example[1:]) {
		if list, _ := s.lookup("-#"); list >= 0 {
			arg.Name, arg.List, arg.Value, arg.HasValue = "-#", list, word.From(1), true
			s.emit(arg)
			return
		}
	}
	name, _, attached := strings.Cut(word.Text, "=")
	valueAt := len(name) + 1
	if s.SingleDash && strings.HasPrefix(name, "--") {
		if list, _ := s.lookup(name); list < 0 {
			name = name[1:]
		}
	}
	list, takes := -1, noValue
	long := s.SingleDash || strings.HasPrefix(name, "--")
	if long || len(name) > 2 {
		list, takes = s.lookup(name)
	}
	if !long && list < 0 {
		s.cluster(arg)
		return
	}
	if list < 0 && s.Abbreviate {
		name = s.complete(name)
		list, takes = s.lookup(name)
	}
	arg.Name, arg.List = name, list
	switch {
	case attached:
		arg.Value, arg.HasValue, arg.Surplus = word.From(valueAt), true, takes == noValue
		s.emit(arg)
	case !word.IsLiteral():
		s.emit(Arg{Kind: Unsure, Word: word, Index: arg.Index, List: -1})
	default:
		s.values(arg, takes)
	}
}

func (s *scanner) cluster(arg Arg) {
	word := arg.Word
	for i := 1; i < len(word.Text) && !s.stopped; i++ {
		var takes arity
		if arg.Name = word.Text[:2]; i > 1 {
			arg.Name = "-" + word.Text[i:i+1]
		}
		arg.List, takes = s.lookup(arg.Name)
		last := i+1 == len(word.Text)
		switch {
		case takes == noValue:
			s.emit(arg)
		case last && word.IsLiteral():
			s.values(arg, takes)
			return
		case last && takes != optionalValue && !word.Numeric && strings.Trim(word.From(i+1).Pattern, "*") == "":
			// If the value turns out empty, the flag takes the next word.
			s.emit(arg)
		default:
			arg.Value, arg.HasValue = word.From(i+1), true
			s.emit(arg)
			return
		}
	}
	if !word.IsLiteral() {
		s.emit(Arg{Kind: Unsure, Word: word, Index: arg.Index, List: -1})
	}
}

// values gives a flag the words that follow it.
func (s *scanner) values(arg Arg, takes arity) {
	first := s.next
	s.next = min(first+max(int(takes-optionalValue), 0), len(s.args))
	if first < s.next {
		arg.Value, arg.HasValue = s.args[first], true
	}
	s.emit(arg)
	for i := first; i < s.next; i++ {
		if word := s.args[i]; word.Many {
			// The words after its first are arguments too, and if it has none
			// the flag takes the next.
			extra := Arg{Word: word, Index: i, List: -1}
			if word.Dash || word.Splits && s.next < len(s.args) && s.args[s.next].Dash {
				extra.Kind = Unsure
			}
			s.emit(extra)
		}
	}
}

// lookup returns the index of the first list that has the flag, or -1.
func (g Getopt) lookup(name string) (int, arity) {
	if name == "" || strings.ContainsAny(name, " =[") {
		return -1, noValue
	}
	for list, flags := range g.Flags {
		for from := 0; ; {
			i := strings.Index(flags[from:], name)
			if i < 0 {
				break
			}
			start := from + i
			from = start + len(name)
			if start > 0 && flags[start-1] != ' ' {
				continue
			}
			switch suffix, _, _ := strings.Cut(flags[from:], " "); suffix {
			case "":
				return list, noValue
			case "[=]":
				return list, optionalValue
			case "=":
				return list, oneValue
			case "==":
				return list, twoValues
			}
		}
	}
	return -1, noValue
}

// complete returns the only listed flag that starts with prefix, or else prefix.
func (g Getopt) complete(prefix string) string {
	found := ""
	for _, flags := range g.Flags {
		for flag := range strings.FieldsSeq(flags) {
			if name := strings.TrimRight(flag, "[=]"); strings.HasPrefix(name, prefix) && name != found {
				if found != "" {
					return prefix
				}
				found = name
			}
		}
	}
	if found == "" {
		return prefix
	}
	return found
}

// HasWord reports whether word is in list, whose words are separated by spaces.
// Such lists cost nothing at start-up, unlike maps.
func HasWord(list, word string) bool {
	if len(list) <= len(word)+1 || word == "" {
		return list == word && word != "" && !strings.Contains(word, " ")
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
}
