package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/word"
)

// withInput adds what xargs reads to the words of its command.
func (w *walker) withInput(c Command, flags []word.Arg, words []Word) []Word {
	item := value{{kind: anything}}
	has := func(names word.List) bool {
		return slices.ContainsFunc(flags, func(f word.Arg) bool { return names.Has(f.Name) })
	}
	if has("-0 --null") && !has("-a -d --arg-file --delimiter") {
		item = w.records(c)
	}
	input := field{value: item, splits: true}.word(c.Words[0].Span)
	appends := true
	for _, flag := range flags {
		switch flag.Name {
		case "-I", "-i", "--replace", "-J":
			marker := flag.Value.Text
			if !flag.HasValue {
				marker = "{}"
			}
			words = replace(words, marker, item, flag.Name == "-J")
			appends = flag.Name == "-J" || !flag.Value.IsLiteral()
			if !flag.Value.IsLiteral() {
				words = append([]Word{input}, words...)
			}
		case "-L", "-l", "-n", "--max-lines", "--max-args":
			appends = true // GNU xargs lets these cancel an earlier -I
		}
	}
	if appends {
		words = append(slices.Clip(words), input)
	}
	return words
}

// parallelJobs returns the scripts that GNU parallel makes of its command and the items after :::.
func parallelJobs(words []Word) (jobs []Word) {
	items := []Word{{Dynamic: true, Dash: true}}
	if i := slices.IndexFunc(words, func(a Word) bool { return a.Is(":::") }); i >= 0 {
		words, items = words[:i], words[i+1:]
	}
	if !slices.ContainsFunc(words, func(a Word) bool { return strings.Contains(a.Text, "{}") }) {
		words = append(slices.Clip(words), word.Literal("{}"))
	}
	for _, item := range items {
		job := word.Join(replace(words, "{}", valueOf(item), false))
		job.Span = Span{Start: cmp.Or(words[0].Span.Start, item.Span.Start), End: max(job.Span.End, item.Span.End)}
		jobs = append(jobs, job)
	}
	return jobs
}

// replace puts v in place of marker wherever it could occur in words.
func replace(words []Word, marker string, v value, many bool) []Word {
	words = slices.Clone(words)
	for i, arg := range words {
		var replaced value
		switch {
		case arg.IsLiteral() && marker != "" && strings.Contains(arg.Text, marker):
			for text := range strings.SplitSeq(arg.Text, marker) {
				replaced = append(append(replaced, piece{fixed, text}), v...)
			}
			replaced = replaced[:len(replaced)-len(v)]
		case arg.Dynamic || !arg.IsLiteral() && strings.Contains(arg.String(), marker):
			replaced = value{{kind: anything}}
			if arg.Root != word.NoRoot && !strings.Contains(marker, "/") || arg.Text != "" && !strings.HasPrefix(marker, arg.Text[:1]) {
				prefix, _, _ := strings.Cut(arg.Text, marker[:min(1, len(marker))])
				replaced = append(valueOf(Word{Root: arg.Root, User: arg.User, Text: prefix}), piece{kind: anything})
			}
		default:
			continue
		}
		words[i] = replaced.word(arg.Span)
		words[i].Many = arg.Many || many
		words[i].Splits, words[i].Dash = arg.Splits, words[i].Dash || arg.Splits && arg.Dash
	}
	return words
}
