// Package prose breaks a model's Markdown into blocks, sentences and words.
//
// Inline markup is left as it was written: to a Markdown parser a bare
// __init__.py is bold text, but the model meant a file.
package prose

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// MaxLines is the length of the longest text that Parse reads. It is far more
// than a model can write in one answer, and bounds the size of the tree.
const MaxLines = 100_000

// maxDepth bounds the nesting of lists and quotes, which costs goldmark
// quadratic time. Deeper markers are read as text.
const maxDepth = 10

// Kind says what a Block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Bullet
	Numbered
	Code
	Quote
)

// Block is a piece of a Markdown text. A list is a block for each of its items.
type Block struct {
	Kind     Kind
	Level    int     // of a heading
	Number   int     // of a numbered item, as written
	Text     string  // for an item, its opening paragraph
	Children []Block // the rest of an item, or the inside of a quote
}

// colourCode matches what text saved from a terminal carries, and would hide a list's marker.
var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;:]*m`) })

// Parse returns the top-level blocks of markdown, or none if it has more than MaxLines.
func Parse(markdown string) []Block {
	markdown = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "", "\x00", "").Replace(markdown)
	if strings.Contains(markdown, "\x1b[") {
		markdown = colourCode().ReplaceAllString(markdown, "")
	}
	if strings.Count(markdown, "\n") > MaxLines {
		return nil
	}
	source := separate(markdown)
	// There is no HTML parser, so a tag such as <details> does not hide the lines below it.
	p := parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 1),
		util.Prioritized(parser.NewThematicBreakParser(), 2),
		util.Prioritized[parser.BlockParser](shallow{parser.NewListParser()}, 3),
		util.Prioritized(parser.NewListItemParser(), 4),
		util.Prioritized(parser.NewCodeBlockParser(), 5),
		util.Prioritized(parser.NewATXHeadingParser(), 6),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 7),
		util.Prioritized[parser.BlockParser](shallow{parser.NewBlockquoteParser()}, 8),
		util.Prioritized(parser.NewParagraphParser(), 9),
	))
	return children(p.Parse(source), source)
}

// shallow keeps a parser of containers from opening one below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, r, pc)
}

// separate adds the line breaks that models leave out. Without one, CommonMark
// reads "**Phase 2**" or "3. Deploy" as more of the paragraph above.
func separate(markdown string) []byte {
	var b bytes.Buffer
	for line := range strings.Lines(markdown) {
		line = standardMarker(line)
		if startsBlock(strings.TrimRight(line, " \t\n")) {
			b.WriteByte('\n')
		}
		if lead, item, ok := strings.Cut(line, ": 1. "); ok && 'A' <= line[0] && line[0] <= 'Z' {
			line = lead + ":\n1. " + item
		}
		b.WriteString(line)
	}
	return b.Bytes()
}

// standardMarker respells the list markers that CommonMark lacks: "•", "(1)" and a keycap.
func standardMarker(line string) string {
	marker, rest, _ := strings.Cut(line, " ")
	switch number := strings.Trim(marker, "()\ufe0f\u20e3"); {
	case marker == "•":
		return "- " + rest
	case len(number) <= 2 && IsNumber(number) && (marker == "("+number+")" || strings.HasSuffix(marker, "\u20e3")):
		return number + ". " + rest
	}
	return line
}

func startsBlock(line string) bool {
	if line == "" {
		return false
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
	switch {
	case strings.HasPrefix(line, "**"), strings.HasPrefix(line, "::"), line[0] == '|':
		return true
	case line[0] == '<':
		return strings.HasSuffix(first, ">")
	case 'A' <= line[0] && line[0] <= 'Z': // "Risks:", "Shall I start?", "Step 2: Deploy"
		second, _, _ := strings.Cut(rest, " ")
		return strings.HasSuffix(line, ":") || strings.HasSuffix(line, "?") || isOrdinal(second)
	}
	return isOrdinal(first)
}

// isOrdinal reports whether word is like "3." or "12)". A longer number is more
// likely a year or a status code that ends a wrapped sentence.
func isOrdinal(word string) bool {
	digits := strings.TrimRight(word, ".):")
	return digits != word && len(digits) <= 2 && IsNumber(digits)
}

func children(parent ast.Node, source []byte) []Block {
	var blocks []Block
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			blocks = append(blocks, Block{Kind: Heading, Level: n.Level, Text: content(n.Source(), source)})
		case *ast.Paragraph:
			blocks = append(blocks, Block{Kind: Paragraph, Text: content(n.Source(), source)})
		case *ast.CodeBlock:
			blocks = append(blocks, Block{Kind: Code, Text: content(n.Value.Segments(), source)})
		case *ast.Blockquote:
			blocks = append(blocks, Block{Kind: Quote, Children: children(n, source)})
		case *ast.List:
			for li := n.FirstChild(); li != nil; li = li.NextSibling() {
				blocks = append(blocks, item(li, n.IsOrdered(), source))
			}
		}
	}
	return blocks
}

func item(n ast.Node, ordered bool, source []byte) Block {
	b := Block{Kind: Bullet, Children: children(n, source)}
	if len(b.Children) > 0 && b.Children[0].Kind <= Heading {
		b.Text, b.Children = b.Children[0].Text, b.Children[1:]
	}
	if ordered {
		// The tree holds only a list's first number; the others are in the source.
		marker := source[min(max(n.Pos(), 0), len(source)):]
		marker = marker[:max(bytes.IndexAny(marker, ".)"), 0)]
		number, _ := strconv.ParseUint(string(bytes.TrimSpace(marker)), 10, 30)
		b.Kind, b.Number = Numbered, int(number)
	}
	return b
}

func content(segments []text.Segment, source []byte) string {
	var lines []string
	for _, segment := range segments {
		lines = append(lines, string(bytes.TrimSpace(segment.Bytes(source))))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
