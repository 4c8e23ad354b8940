package shell

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/program"
	"github.com/pmode/pmode/pkg/internal/bash/word"
)

// find follows -exec and its kin.
func (w *walker) find(c Command) {
	type action struct {
		words     []Word
		elsewhere bool
	}
	var actions []action
	own, args := slices.Clip(c.Words[:1]), c.Args()
	found := foundBy(args)
	for i := 0; i < len(args); i++ {
		if !args[i].IsLiteral() || !word.List("-exec -execdir -ok -okdir").Has(args[i].Text) {
			end := min(i+1+program.FindValues(args[i].Text), len(args))
			own, i = append(own, args[i:end]...), end-1
			continue
		}
		start, elsewhere := i+1, strings.HasSuffix(args[i].Text, "dir")
		for i = start; i < len(args) && !args[i].Is(";") && (!args[i].Is("+") || !args[i-1].Is("{}")); i++ {
			if !args[i].IsLiteral() && (args[i].CouldBe(";") || args[i].CouldBe("+") || args[i].CouldBe("{}")) && mayEndEarly(args[i:]) {
				w.hazard(args[i].Span, "this word could end the command that find runs and start another action")
			}
		}
		file := found
		if elsewhere {
			file = value{{kind: anything}} // BSD find gives the bare name
		}
		actions = append(actions, action{replace(args[start:i], "{}", file, i < len(args) && args[i].Is("+")), elsewhere})
	}
	c.Wraps, c.Call = len(actions) > 0, program.First(own)
	w.emit(c)
	defer func(outer program.Style) { w.driver = outer }(w.driver)
	w.driver = program.Find
	for _, a := range actions {
		w.subshell(func() {
			if a.elsewhere {
				w.chdir(found.word(Span{}))
			}
			w.inner(c, a.words)
		})
	}
}

// mayEndEarly reports whether it would matter if the first of words ended an
// action: the words after it would have to spell another.
func mayEndEarly(words []Word) bool {
	if words[0].Many {
		return true
	}
	const near = 16 // keeps the check linear; a longer command is assumed to
	for _, arg := range words[1:min(len(words), near)] {
		if arg.Is(";") {
			return false
		}
		if arg.Dash {
			return true
		}
	}
	return len(words) > near
}

// foundBy returns what is known of the paths that find prints.
func foundBy(args []Word) value {
	if slices.ContainsFunc(args, func(a Word) bool { return a.CouldBe("-files0-from") || a.CouldBe("-f") && a.Span == args[0].Span }) {
		return value{{kind: anything}}
	}
	for len(args) > 0 && args[0].IsLiteral() && word.List("-H -L -P -E -X -d -s -x").Has(args[0].Text) {
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(a Word) bool { return a.IsLiteral() && (a.Dash || a.Is("(") || a.Is("!")) })
	switch {
	case n == 0:
		return value{{fixed, "."}, {kind: anything}}
	case n == 1 && !args[0].Dash:
		return append(valueOf(args[0]), piece{kind: noDash})
	case n > 0 && !slices.ContainsFunc(args[:n], func(a Word) bool { return a.Dash }):
		return value{{kind: noDash}}
	}
	return value{{kind: anything}}
}

// fd follows --exec and --exec-batch, which take the words up to a ";".
func (w *walker) fd(c Command) {
	var commands [][]Word
	own := slices.Clip(c.Words[:1])
	for args := c.Args(); len(args) > 0; {
		flag := args[0]
		args = args[1:]
		if !flag.IsLiteral() || !word.List("-x -X --exec --exec-batch").Has(flag.Text) {
			own = append(own, flag)
			continue
		}
		end := slices.IndexFunc(args, func(a Word) bool { return a.Is(";") })
		if end < 0 {
			end = len(args)
		}
		if i := slices.IndexFunc(args[:end], func(a Word) bool { return a.CouldBe(";") }); i >= 0 {
			w.hazard(args[i].Span, "this word could end the command that fd runs and start another")
		}
		if end == 0 {
			w.hazard(flag.Span, "fd is given no command to run")
		}
		commands = append(commands, withFound(args[:end], flag))
		// The program table sees the flag, and so whether another flag took it as a value.
		own, args = append(own, flag), args[min(end+1, len(args)):]
	}
	c.Wraps, c.Call = len(commands) > 0, program.First(own)
	w.emit(c)
	for _, words := range commands {
		w.subshell(func() { w.inner(c, words) })
	}
}

// withFound fills in fd's placeholders. fd starts whole paths with ./ or /.
func withFound(words []Word, flag Word) []Word {
	if !slices.ContainsFunc(words, func(a Word) bool { return a.IsLiteral() && strings.Contains(a.Text, "{}") }) {
		words = append(slices.Clip(words), Word{Span: flag.Span, Text: "{}"})
	}
	many := flag.Is("-X") || flag.Is("--exec-batch")
	for _, marker := range []string{"{/}", "{//}", "{.}", "{/.}"} {
		words = replace(words, marker, value{{kind: anything}}, many)
	}
	return replace(words, "{}", value{{kind: noDash}}, many)
}
