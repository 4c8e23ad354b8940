// Package jsonfile reads and edits JSON files that people also edit by hand.
//
// Comments, trailing commas, CRLF and a byte order mark are accepted. An edit
// changes only the bytes that it must and follows the layout around it, so adding
// an entry and then removing it gives back the original file.
//
// A path is a list of object keys, from the top of the document.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"text/scanner"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDepth keeps the recursive parser's stack small.
const maxDepth = 64

// Doc is a parsed file.
type Doc struct {
	raw    []byte // as it was read
	source []byte // raw as UTF-8
	text   []byte // source after the edits so far
	root   hujson.Value
	edited bool
}

// SyntaxError says where a file stops being JSON. Detail may quote the file.
type SyntaxError struct {
	Line, Column int
	Detail       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Detail)
}

// Decode returns the content of a file as UTF-8, without a byte order mark.
func Decode(raw []byte) []byte {
	// These decoders replace what they cannot read, and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return text
}

// Parse parses the content of a file. One that holds nothing, or only comments,
// is an empty object. The error is a *SyntaxError.
func Parse(raw []byte) (*Doc, error) {
	d := &Doc{raw: raw, source: Decode(raw)}
	d.text = d.source
	depth, empty := 0, true
	for offset, token := range Tokens(d.text) {
		empty = false
		switch token {
		case "{", "[":
			depth++
		case "}", "]":
			depth--
		}
		if depth > maxDepth {
			line, column := d.Position(offset)
			return nil, &SyntaxError{line, column, fmt.Sprintf("nested more than %d deep", maxDepth)}
		}
	}
	if empty {
		if len(d.text) > 0 && !bytes.HasSuffix(d.text, []byte("\n")) {
			d.text = slices.Concat(d.text, []byte("\n"))
		}
		d.text = slices.Concat(d.text, []byte("{}"+d.newline()))
	}
	if err := d.parse(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Doc) parse() (err error) {
	// The parser wants even the last line's comment to end in a line feed.
	d.root, err = hujson.Parse(append(withLineFeeds(d.text), '\n'))
	if err == nil {
		return nil
	}
	// It tells the position only in its message, and may point past that line feed.
	syntax := &SyntaxError{Detail: errors.Unwrap(err).Error()}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &syntax.Line, &syntax.Column)
	if line, column := d.Position(len(d.text)); syntax.Line > line {
		syntax.Line, syntax.Column = line, column
	}
	return syntax
}

// withLineFeeds returns a copy of text in which a carriage return alone, which editors show as
// the end of a line, also ends a comment. No offset changes.
func withLineFeeds(text []byte) []byte {
	text = slices.Clone(text)
	for i, c := range text {
		if c == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")) {
			text[i] = '\n'
		}
	}
	return text
}

// Tokens yields the offset and text of each quoted string and of each other
// character in text, skipping space and comments. It needs no valid JSON.
func Tokens(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var s scanner.Scanner
		s.Init(bytes.NewReader(withLineFeeds(text)))
		s.Mode = scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
		s.Error = func(*scanner.Scanner, string) {}
		for s.Scan() != scanner.EOF && yield(s.Offset, s.TokenText()) {
			continue
		}
	}
}

// Root returns the syntax tree, for a reader that needs positions or repeated keys.
func (d *Doc) Root() hujson.Value { return d.root }

// Position returns the line and column, from 1, of an offset in the syntax tree.
func (d *Doc) Position(offset int) (line, column int) {
	before := d.text[:offset]
	start := bytes.LastIndexByte(before, '\n') + 1
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[start:])
}

// Get decodes the value at path into v, which it leaves alone if there is none.
func (d *Doc) Get(v any, path ...string) error {
	found := d.find(path)
	if len(found) == 0 {
		return nil
	}
	return json.Unmarshal(standard(found[len(found)-1]), v)
}

// find returns the values at path: several if a key is repeated. JSON readers
// take the last.
func (d *Doc) find(path []string) []hujson.Value {
	found := []hujson.Value{d.root}
	for _, key := range path {
		var next []hujson.Value
		for _, parent := range found {
			for _, it := range items(parent) {
				if it.named(key) {
					next = append(next, it.value)
				}
			}
		}
		found = next
	}
	return found
}

// standard returns v as compact standard JSON.
func standard(v hujson.Value) json.RawMessage {
	v = v.Clone()
	v.Minimize()
	return v.Pack()
}
