package plan

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// boldLevel is the heading level of a paragraph that acts as a heading.
const boldLevel = 7

// An entry is a top-level block, read as a possible step.
type entry struct {
	Step
	kind     prose.Kind
	level    int // of a heading
	numbered bool
	isStep   bool // numbered as in "Step 2"
}

func (e entry) isHeading() bool { return e.kind == prose.Heading }
func (e entry) isItem() bool    { return e.kind == prose.Bullet || e.kind == prose.Numbered }

var (
	// "2. ", "B. ", "Step 2: " or "Part B (optional)", but not "2.1 ", "2 files" or "Step 2 is slow".
	numberPrefix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\p{So}\x{FE0F} ]*(?:(\d{1,4}|[A-H])(?:[.):] |\x{FE0F}?\x{20E3}| [-–—] )|` +
			`(\pL+) #?(\d{1,2}|[A-H])(?:[.):](?: |$)| ?[-–—] |[–—]|$| (\(|\p{Lu})))`)
	})
	tableRow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\| *(\d{1,4})\.? *\|(.*)`) })
	// A code span, which is kept, or bold text, but not a glob or **kwargs.
	boldText = sync.OnceValue(func() *regexp.Regexp {
		const code = "`[^`]*`"
		return regexp.MustCompile(code + `|\B\*\*((?:` + code + `|[^\s*/])(?:(?:` + code + `|[^*])*[^\s*/])?)\*\*`)
	})
)

func readEntries(blocks []prose.Block) []entry {
	var entries []entry
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		// Bullets below a numbered item belong to it, however little they are indented.
		for b.Kind == prose.Numbered && i+1 < len(blocks) && blocks[i+1].Kind == prose.Bullet {
			i++
			b.Children = append(b.Children, blocks[i])
		}
		entries = append(entries, readEntry(b))
	}
	unnumberSections(entries)
	return entries
}

func readEntry(b prose.Block) entry {
	e := entry{Step: Step{Number: b.Number, Text: plain(b.Text)}, kind: b.Kind, level: b.Level}
	switch b.Kind {
	case prose.Code, prose.Quote:
		return entry{kind: prose.Code}
	case prose.Numbered:
		e.numbered = true
		e.cutCheckbox()
	case prose.Bullet:
		e.cutCheckbox()
		e.cutNumber()
	case prose.Heading:
		e.cutNumber()
	case prose.Paragraph:
		e.readParagraph(b.Text)
	}
	e.Text = withDetails(e.Text, b.Children)
	return e
}

// readParagraph recognises the paragraphs that stand in for headings and items.
func (e *entry) readParagraph(source string) {
	inner, bold := strings.CutPrefix(strings.TrimSuffix(source, ":"), "**")
	switch row := tableRow().FindStringSubmatch(e.Text); {
	case row != nil:
		e.kind, e.numbered, e.Text = prose.Numbered, true, strings.Trim(row[2], " |")
		e.Number, _ = strconv.Atoi(row[1])
	case strings.HasPrefix(source, "|"):
		*e = entry{kind: prose.Code}
	case bold && len(inner) > 2 && strings.Index(inner, "**") == len(inner)-2:
		e.kind, e.level = prose.Heading, boldLevel
		e.cutNumber()
	case e.cutNumber():
		e.kind, e.level = prose.Heading, boldLevel
	}
}

// cutNumber moves a number from the text to e.Number. Letters count from A.
func (e *entry) cutNumber() bool {
	const (
		steps  prose.Vocabulary = `step, phase, task, part, change, fix, langkah, tahap`
		rivals                  = choices + `, approach, plan, example, scenario, case`
	)
	m := numberPrefix().FindStringSubmatch(e.Text)
	if m == nil {
		return false
	}
	// A heading may count anything, as in "Bug 2". But "Python 3 Support" is a name, as is "Python 3:" in a list.
	unit := strings.ToLower(m[2])
	if e.isStep = steps.Has(unit); unit != "" && !e.isStep && (!e.isHeading() || rivals.Has(unit) || m[4] != "") {
		return false
	}
	var err error
	if e.Number, err = strconv.Atoi(m[1] + m[3]); err != nil {
		e.Number = int((m[1] + m[3])[0]-'A') + 1
	}
	e.numbered, e.Text = true, strings.TrimSpace(m[4]+e.Text[len(m[0]):])
	return true
}

// unnumberSections turns "1. Context", "2. Steps" back into ordinary headings.
func unnumberSections(entries []entry) {
	level := 0
	for i, e := range entries {
		if e.isHeading() && e.numbered && e.Number <= 1 && openings.Has(strings.ToLower(e.Text)) {
			level = e.level
		}
		if e.isHeading() && e.level == level {
			entries[i].numbered = false
		}
	}
}

func (e *entry) cutCheckbox() {
	for _, box := range []string{"[ ] ", "☐ ", "[x] ", "[X] ", "☑ ", "✅ ", "✓ "} {
		if rest, ok := strings.CutPrefix(e.Text, box); ok {
			e.Text, e.Done = rest, box != "[ ] " && box != "☐ "
			return
		}
	}
}

// plain joins wrapped lines and removes bold markers.
func plain(s string) string {
	title, rest, ok := strings.Cut(s, "**\n")
	if ok && strings.LastIndex(title, "**") == 0 && !strings.ContainsAny(title[len(title)-1:], ".:?") {
		s = title + "**: " + rest
	}
	s = strings.ReplaceAll(s, "\n", " ")
	if !strings.Contains(s, "**") {
		return s
	}
	return boldText().ReplaceAllStringFunc(s, func(m string) string {
		if m[0] == '`' {
			return m
		}
		return m[2 : len(m)-2]
	})
}

// withDetails adds to an item's text what is nested below it. Code is added only
// when it is the one line that finishes a sentence, as after "Run:".
func withDetails(text string, nested []prose.Block) string {
	parts := []string{text}
	for _, b := range nested {
		switch {
		case b.Kind != prose.Code:
			parts = append(parts, withDetails(plain(b.Text), b.Children))
		case strings.HasSuffix(parts[len(parts)-1], ":") && !strings.Contains(b.Text, "\n"):
			parts = append(parts, "`"+b.Text+"`")
		}
	}
	return joinDetails(parts)
}

// joinDetails writes a title and its details on one line: "Title: one; two".
func joinDetails(parts []string) string {
	var b strings.Builder
	separator := ": "
	for _, part := range parts {
		if part == "" {
			continue
		}
		if text := b.String(); text != "" {
			if strings.ContainsAny(text[len(text)-1:], ".:;,!?") {
				separator = " "
			}
			b.WriteString(separator)
			separator = "; "
		}
		b.WriteString(part)
	}
	return b.String()
}
