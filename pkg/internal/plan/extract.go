package plan

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Extract returns the steps of the plan in an answer, or nil if it holds none.
func Extract(markdown string) []Step {
	if !strings.Contains(strings.ToLower(markdown), "plan") {
		return nil
	}
	return ExtractDocument(markdown)
}

// ExtractDocument returns the steps of a text that is known to be a plan.
func ExtractDocument(markdown string) (steps []Step) {
	src := []byte(markdown)
	for n := goldmark.DefaultParser().Parse(text.NewReader(src)).FirstChild(); n != nil && steps == nil; n = n.NextSibling() {
		if list, ok := n.(*ast.List); ok && list.IsOrdered() {
			for item := list.FirstChild(); item != nil && item.HasChildren(); item = item.NextSibling() {
				steps = append(steps, Step{Number: list.Start + len(steps), Text: string(item.FirstChild().Lines().Value(src))})
			}
		}
	}
	return steps
}

// DoneMarks returns the step numbers that text marks with [DONE:n].
func DoneMarks(text string) (numbers []int) {
	for _, rest := range strings.Split(text, "[DONE:")[1:] {
		var n int
		if _, err := fmt.Sscanf(rest, "%d]", &n); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
