package shell

import (
	"slices"
	"strings"
)

// FindValues returns how many values a primary or option of find takes.
func FindValues(primary string) int {
	const one = "-D -amin -anewer -atime -Bmin -Bnewer -Btime -cmin -cnewer -context -ctime -files0-from -flags -fls -fprint -fprint0 " +
		"-fstype -gid -group -ilname -iname -inum -ipath -iregex -iwholename -links -lname -maxdepth -mindepth -mmin -mnewer -mtime " +
		"-name -newer -path -perm -printf -regex -regextype -samefile -size -type -uid -used -user -wholename -xattrname -xtype"
	switch {
	case primary == "-fprintf":
		return 2
	case HasWord(one, primary) || len(primary) == len("-newerXY") && strings.HasPrefix(primary, "-newer"):
		return 1
	}
	return 0
}

// find follows -exec and its kin.
func (w *walker) find(c Command) {
	type action struct {
		words     []Word
		elsewhere bool
	}
	var actions []action
	args := c.Args()
	found := foundBy(args)
	for i := 0; i < len(args); i++ {
		if !args[i].IsLiteral() || !HasWord("-exec -execdir -ok -okdir", args[i].Text) {
			end := min(i+1+FindValues(args[i].Text), len(args))
			c.Own, i = append(c.Own, args[i:end]...), end-1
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
	c.Wraps = len(actions) > 0
	w.emit(c)
	for _, a := range actions {
		w.subshell(func() {
			if a.elsewhere {
				w.chdir(found.word(Span{}))
			}
			w.inner(c, nil, a.words)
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
	for _, word := range words[1:min(len(words), near)] {
		if word.Is(";") {
			return false
		}
		if word.Dash {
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
	for len(args) > 0 && args[0].IsLiteral() && HasWord("-H -L -P -E -X -d -s -x", args[0].Text) {
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(a Word) bool { return a.IsLiteral() && (a.Dash || a.Is("(") || a.Is("!")) })
	switch {
	case n == 0:
		return value{{fixed, "."}, {kind: anything}}
	case n == 1 && !args[0].Dash:
		return append(args[0].value(), piece{kind: noDash})
	case n > 0 && !slices.ContainsFunc(args[:n], func(a Word) bool { return a.Dash }):
		return value{{kind: noDash}}
	}
	return value{{kind: anything}}
}

// fd follows --exec and --exec-batch, which take the words up to a ";".
func (w *walker) fd(c Command) {
	var commands [][]Word
	for args := c.Args(); len(args) > 0; {
		flag := args[0]
		args = args[1:]
		if !flag.IsLiteral() || !HasWord("-x -X --exec --exec-batch", flag.Text) {
			c.Own = append(c.Own, flag)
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
		// The catalog sees the flag, and so whether another flag took it as a value.
		c.Own, args = append(c.Own, flag), args[min(end+1, len(args)):]
	}
	c.Wraps = len(commands) > 0
	w.emit(c)
	for _, words := range commands {
		w.subshell(func() { w.inner(c, nil, words) })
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
