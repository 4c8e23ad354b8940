package plan

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// form is the way a step is written.
type form int

const (
	notStep  form = iota
	bullet        // - Title
	subtitle      // ### Title
	checkbox      // - [ ] Title
	numbered      // 1. Title
	headed        // ### 1. Title, **Step 1:** Title
)

// boldLevel is the heading level of a paragraph that acts as a heading.
const boldLevel = 7

// An entry is a top-level block, read as a possible step.
type entry struct {
	Step
	form  form
	level int // above 0 for anything that acts as a heading
	code  bool
	named bool // numbered with a word, as in "Step 2"
}

func (e entry) isItem() bool { return e.form != notStep && e.level == 0 }

var (
	// "2. ", "Step 2: " or "Phase 2 (optional)", but not "2.1 ", "2 files" or "Step 2 is slow".
	numberPrefix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\p{So}\x{FE0F} ]*(?:(\d{1,4})(?:[.):] |\x{FE0F}?\x{20E3}| [-–—] )|` +
			`(?i:step|phase|task|stage|part|change|fix|commit|milestone|langkah|tahap|fase|tugas) (\d{1,4})` +
			`(?:[.):](?: |$)| ?[-–—] |[–—]|$| (\(|\p{Lu})))`)
	})
	lettered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\pL+ )?\d+[a-z]\b`) })
	tableRow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\| *(\d{1,4})\.? *\|(.*)`) })
	// A code span, which is kept, or bold text, but not a glob or **kwargs.
	boldText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`[^`]*`|" + `\B\*\*((?:` + "`[^`]*`" + `|[^\s*/])(?:(?:` + "`[^`]*`" + `|[^*])*[^\s*/])?)\*\*`)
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
	return entries
}

func readEntry(b prose.Block) entry {
	e := entry{Step: Step{Text: plain(b.Text)}, level: b.Level}
	switch b.Kind {
	case prose.Code, prose.Quote:
		return entry{code: true}
	case prose.Numbered:
		e.form, e.Number = numbered, b.Number
		e.cutCheckbox()
	case prose.Bullet:
		e.form = bullet
		if e.cutCheckbox() {
			e.form = checkbox
		}
		if e.cutNumber() {
			e.form = numbered
		}
	case prose.Heading:
		if e.cutNumber() {
			e.form = headed
		}
	case prose.Paragraph:
		e.readParagraph(b.Text)
	}
	e.Text = withDetails(e.Text, b.Children)
	return e
}

// readParagraph recognises the paragraphs that stand in for headings and items.
func (e *entry) readParagraph(source string) {
	if row := tableRow().FindStringSubmatch(e.Text); row != nil {
		e.form, e.Text = numbered, strings.Trim(row[2], " |")
		e.Number, _ = strconv.Atoi(row[1])
		return
	}
	inner, bold := strings.CutPrefix(strings.TrimSuffix(source, ":"), "**")
	switch {
	case e.cutNumber():
		e.form, e.level = headed, boldLevel
	case bold && len(inner) > 2 && strings.Index(inner, "**") == len(inner)-2:
		e.level = boldLevel
	case strings.HasPrefix(source, "|"):
		*e = entry{code: true}
	}
}

func (e *entry) cutNumber() bool {
	m := numberPrefix().FindStringSubmatch(e.Text)
	if m == nil {
		return false
	}
	e.Number, _ = strconv.Atoi(m[1] + m[2])
	e.named = m[2] != ""
	e.Text = strings.TrimSpace(m[3] + e.Text[len(m[0]):])
	return true
}

func (e *entry) cutCheckbox() bool {
	for _, box := range []string{"[ ] ", "☐ ", "[x] ", "[X] ", "☑ ", "✅ ", "✓ "} {
		if rest, ok := strings.CutPrefix(e.Text, box); ok {
			e.Text, e.Done = rest, box != "[ ] " && box != "☐ "
			return true
		}
	}
	return false
}

// plain joins wrapped lines and removes bold markers.
func plain(s string) string {
	if title, rest, ok := strings.Cut(s, "**\n"); ok && strings.LastIndex(title, "**") == 0 && !strings.ContainsAny(title[len(title)-1:], ".:?") {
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
