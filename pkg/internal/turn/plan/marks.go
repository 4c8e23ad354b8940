package plan

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

var doneMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[DONE: ?(\d+) ?\]`) })

// WithoutMarks returns text without its [DONE:n] marks.
func WithoutMarks(text string) string { return doneMark().ReplaceAllLiteralString(text, "") }

// DoneMarks returns the numbers that text marks with [DONE:n], in order and each
// once. A marker in a code span or block is only being talked about.
func DoneMarks(text string) []int {
	if !strings.Contains(text, "[DONE:") {
		return nil
	}
	var numbers []int
	seen := map[int]bool{}
	var visit func([]prose.Block)
	visit = func(blocks []prose.Block) {
		for _, b := range blocks {
			if b.Kind == prose.Code {
				continue
			}
			for _, m := range doneMark().FindAllStringSubmatch(prose.MaskCode(b.Text), -1) {
				if n, err := strconv.Atoi(m[1]); err == nil && !seen[n] {
					numbers, seen[n] = append(numbers, n), true
				}
			}
			visit(b.Children)
		}
	}
	visit(prose.Parse(text))
	return numbers
}
