package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// braces performs brace expansion. A word with too many results becomes an unknown one.
func (w *walker) braces(word *syntax.Word) []*syntax.Word {
	const most = 256
	opens, size := 0, 0
	for i := range word.Parts {
		opens += strings.Count(textAt(word.Parts, i), "{")
		size += 1 + len(textAt(word.Parts, i))
	}
	tooMany := []*syntax.Word{{Parts: []syntax.WordPart{&syntax.BraceExp{}}}}
	if opens > MaxDepth {
		return tooMany
	}
	split := syntax.Word{Parts: slices.Clone(word.Parts)}
	if opens == 0 || !syntax.SplitBraces(&split) {
		return []*syntax.Word{word}
	}
	var words []*syntax.Word
	for result, err := range expand.BracesSeq(nil, &split) {
		if err != nil || len(words) == most || !w.spend(1+size/16) {
			return append(words, tooMany...)
		}
		if slices.ContainsFunc(result.Parts, isBackquote) {
			w.hazard(w.span(word), "this range of letters includes a backquote, which bash may run")
		}
		words = append(words, mergeText(result))
	}
	return words
}

func isBackquote(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && lit.Value == "`"
}

// mergeText joins neighbouring text, so that {~,x}/a starts with ~/a.
func mergeText(word *syntax.Word) *syntax.Word {
	var parts []syntax.WordPart
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok && len(parts) > 0 {
			switch last := parts[len(parts)-1].(type) {
			case *syntax.Lit:
				parts[len(parts)-1] = &syntax.Lit{Value: last.Value + lit.Value}
				continue
			case *syntax.ParamExp:
				if last.Short && lit.Value != "" && isNameByte(lit.Value[0]) {
					parts[len(parts)-1] = &syntax.BraceExp{} // $a{b,c} names other variables
				}
			}
		}
		parts = append(parts, part)
	}
	return &syntax.Word{Parts: parts}
}
