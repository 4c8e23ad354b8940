package reviewer

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/store/config"
	"github.com/pmode/pmode/pkg/internal/text"
)

const (
	bytesPerToken  = 4
	maxEntryTokens = 1000
	maxCalls       = 40
	omitted        = "<transcript_entries_omitted />"
)

// line is an entry that may go into the prompt.
type line struct {
	position int // among the prompts and calls
	text     string
}

func tokens(s string) int { return (len(s) + bytesPerToken - 1) / bytesPerToken }

// window holds the newest lines that fit a budget.
type window struct {
	lines []line
	room  int // tokens left
}

func (w *window) add(l line) {
	w.lines = append(w.lines, l)
	w.room -= tokens(l.text)
	for w.room < 0 && len(w.lines) > 1 {
		w.room += tokens(w.lines[0].text)
		w.lines = w.lines[1:]
	}
}

// transcript picks from history the user's first prompt, which usually sets the
// task, and the newest prompts and calls that fit their budgets.
func transcript(ctx context.Context, history iter.Seq2[call.Entry, error], s config.Reviewer) ([]string, error) {
	if history == nil {
		return nil, nil
	}
	var (
		first   []line
		prompts = window{room: s.MaxUserTranscriptTokens}
		calls   = window{room: s.MaxToolTranscriptTokens}
		total   int
	)
	for entry, err := range history {
		// The unread part may be where the user withdrew consent.
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		switch {
		case entry.Call != nil:
			calls.add(line{total, callLine(*entry.Call, min(maxEntryTokens, s.MaxToolTranscriptTokens))})
		case entry.Prompt != "":
			// Half the budget each leaves room for both the first and the latest.
			l := line{total, fit("user", entry.Prompt, min(maxEntryTokens, s.MaxUserTranscriptTokens/2))}
			if first == nil {
				first = []line{l}
				prompts.room -= tokens(l.text)
			} else {
				prompts.add(l)
			}
		default:
			continue
		}
		total++
	}
	return inOrder(slices.Concat(first, prompts.lines, calls.lines[max(len(calls.lines)-maxCalls, 0):]), total), nil
}

// inOrder sorts what was kept of total entries, and marks each gap.
func inOrder(kept []line, total int) []string {
	slices.SortFunc(kept, func(a, b line) int { return a.position - b.position })
	var lines []string
	next := 0
	for _, l := range kept {
		if l.position > next {
			lines = append(lines, omitted)
		}
		lines, next = append(lines, l.text), l.position+1
	}
	if next < total {
		lines = append(lines, omitted)
	}
	return lines
}

func callLine(c call.Call, budget int) string {
	whole := encode(newAction(c))
	if tokens(whole) <= budget {
		return whole
	}
	return fit("toolCall", whole, budget)
}

// fit encodes {key: value} within a budget of tokens, dropping the middle of value
// if it must. Escapes lengthen the text, so the cut may take several rounds.
func fit(key, value string, budget int) string {
	room := budget * bytesPerToken
	for limit := room; ; limit = limit * 9 / 10 {
		fields := object{key: value}
		if cut := text.Cut(value, limit); cut != value {
			fields = object{key: cut, "truncated": true}
		}
		if s := encode(fields); len(s) <= room || limit == 0 {
			return s
		}
	}
}
