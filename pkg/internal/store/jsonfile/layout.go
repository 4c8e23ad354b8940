package jsonfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// item is a member of an object or an element of an array.
type item struct {
	key   hujson.Literal // nil in an array
	value hujson.Value
	start int // the offset of the key, or else of the value
	comma int // the offset of the comma after it, or 0
}

func (it item) named(key string) bool { return it.key != nil && it.key.String() == key }

func items(container hujson.Value) []item {
	var all []item
	switch c := container.Value.(type) {
	case *hujson.Object:
		for _, m := range c.Members {
			all = append(all, item{key: m.Name.Value.(hujson.Literal), value: m.Value, start: m.Name.StartOffset})
		}
	case *hujson.Array:
		for _, e := range c.Elements {
			all = append(all, item{value: e, start: e.StartOffset})
		}
	}
	for i, it := range all {
		if i < len(all)-1 || it.value.AfterExtra != nil {
			all[i].comma = it.value.EndOffset + len(it.value.AfterExtra)
		}
	}
	return all
}

// insert adds value to the end of container, under key if that is an object.
func (d *Doc) insert(container hujson.Value, key hujson.Literal, value any) error {
	all, closer := items(container), container.EndOffset-1
	last := item{start: closer}
	if len(all) > 0 {
		last = all[len(all)-1]
	}
	ownLine := d.startsLine(last.start) || len(all) == 0 && d.hollow(container) && d.text[closer-1] != ' '
	indent := d.indentAt(last.start)
	if len(all) == 0 {
		indent += d.indentStep()
	}
	entry, err := d.render(value, indent, ownLine)
	if err != nil {
		return err
	}
	if key != nil {
		entry = string(key) + ": " + entry
	}
	if last.comma > 0 {
		entry += ","
	}

	at := max(last.value.EndOffset, last.comma+1, container.StartOffset+1)
	switch {
	case ownLine:
		// Go below the comments at the end, which belong to what is there already.
		at = len(bytes.TrimRight(d.text[:closer], " \t\r\n"))
		entry = d.newline() + indent + entry
		if lineEnd := bytes.IndexAny(d.text[at:closer], "\r\n"); lineEnd >= 0 {
			at += lineEnd
		} else if len(all) == 0 {
			entry += d.newline() + d.indentAt(closer)
		}
	case len(all) > 0:
		entry = " " + entry
	}
	d.splice(at, at, entry)
	if len(all) > 0 && last.comma == 0 {
		d.splice(last.value.EndOffset, last.value.EndOffset, ",")
	}
	return d.parse()
}

// remove takes item i out of container, with its comma and its line. Comments stay.
func (d *Doc) remove(container hujson.Value, i int) error {
	all, size := items(container), len(d.text)
	it := all[i]
	if it.comma > 0 {
		d.splice(it.comma, it.comma+1, "")
	}
	from, to := it.start, it.value.EndOffset
	before, after := bytes.TrimRight(d.text[:from], " \t"), bytes.TrimLeft(d.text[to:], " \t")
	switch startsLine := d.startsLine(from); {
	case startsLine && (after[0] == '\r' || after[0] == '\n'):
		from = len(bytes.TrimSuffix(before[:len(before)-1], []byte("\r")))
	case i > 0 && (after[0] == ']' || after[0] == '}') && len(bytes.TrimSpace(d.text[all[i-1].comma+1:from])) == 0:
		from = all[i-1].comma + 1
	case !startsLine && i > 0:
		from = len(before)
	case startsLine || i < len(all)-1:
		to = len(d.text) - len(after)
	}
	d.splice(from, to, "")
	if it.comma == 0 && i > 0 {
		d.splice(all[i-1].comma, all[i-1].comma+1, "")
	}
	container.EndOffset -= size - len(d.text)
	if d.hollow(container) && d.startsLine(container.EndOffset-1) {
		d.splice(container.StartOffset+1, container.EndOffset-1, "")
	}
	return d.parse()
}

func (d *Doc) replace(old hujson.Value, value any) error {
	entry, err := d.render(value, d.indentAt(old.StartOffset), true)
	if err != nil {
		return err
	}
	d.splice(old.StartOffset, old.EndOffset, entry)
	return d.parse()
}

func (d *Doc) splice(from, to int, s string) {
	d.text, d.edited = slices.Concat(d.text[:from], []byte(s), d.text[to:]), true
}

// render writes value on one line or, if it may spread, on lines below indent.
func (d *Doc) render(value any, indent string, spread bool) (string, error) {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false) // people read these files, and rules hold && and >
	if spread {
		enc.SetIndent(indent, d.indentStep())
	}
	err := enc.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\n", d.newline()), err
}

func (d *Doc) newline() string {
	if bytes.Contains(d.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (d *Doc) startsLine(offset int) bool {
	return bytes.HasSuffix(bytes.TrimRight(d.text[:offset], " \t"), []byte("\n"))
}

// indentAt returns the indentation of the line that offset is on.
func (d *Doc) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// indentStep returns one level of the file's indentation.
func (d *Doc) indentStep() string {
	if top := items(d.root); len(top) > 0 && d.indentAt(top[0].start) != "" {
		return d.indentAt(top[0].start)
	}
	return "  "
}
