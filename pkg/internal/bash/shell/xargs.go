package shell

import (
	"slices"
	"strings"
)

// withInput adds what xargs reads to the words of its command.
func (w *walker) withInput(c Command, flags []Arg, words []Word) []Word {
	item := value{{kind: anything}}
	has := func(names string) bool {
		return slices.ContainsFunc(flags, func(f Arg) bool { return HasWord(names, f.Name) })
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

// replace puts v in place of marker wherever it could occur in words.
func replace(words []Word, marker string, v value, many bool) []Word {
	words = slices.Clone(words)
	for i, word := range words {
		var replaced value
		switch {
		case word.IsLiteral() && marker != "" && strings.Contains(word.Text, marker):
			for text := range strings.SplitSeq(word.Text, marker) {
				replaced = append(append(replaced, piece{fixed, text}), v...)
			}
			replaced = replaced[:len(replaced)-len(v)]
		case word.Dynamic || !word.IsLiteral() && strings.Contains(word.String(), marker):
			replaced = value{{kind: anything}}
			if word.Root != NoRoot && !strings.Contains(marker, "/") || word.Text != "" && !strings.HasPrefix(marker, word.Text[:1]) {
				prefix, _, _ := strings.Cut(word.Text, marker[:min(1, len(marker))])
				replaced = append(Word{Root: word.Root, User: word.User, Text: prefix}.value(), piece{kind: anything})
			}
		default:
			continue
		}
		words[i] = replaced.word(word.Span)
		words[i].Many = word.Many || many
		words[i].Splits, words[i].Dash = word.Splits, words[i].Dash || word.Splits && word.Dash
	}
	return words
}
