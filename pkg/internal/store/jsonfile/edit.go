package jsonfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Set puts value at path, creating the objects that lead to it.
func (d *Doc) Set(value any, path ...string) error {
	parent := d.root
	for i, key := range path {
		if parent.Value.Kind() == 'n' {
			return d.replace(parent, nest(value, path[i:]))
		}
		if parent.Value.Kind() != '{' {
			return d.mismatch(parent, path[:i], "an object")
		}
		members := slices.DeleteFunc(items(parent), func(it item) bool { return !it.named(key) })
		if len(members) == 0 {
			return d.insert(parent, hujson.String(key), nest(value, path[i+1:]))
		}
		parent = members[len(members)-1].value
	}
	return d.replace(parent, value)
}

// nest wraps value in one object for each key of path.
func nest(value any, path []string) any {
	for _, key := range slices.Backward(path) {
		value = map[string]any{key: value}
	}
	return value
}

// Append adds value to the end of the array at path, creating it if need be.
func (d *Doc) Append(value any, path ...string) error {
	found := d.find(path)
	if len(found) == 0 || found[len(found)-1].Value.Kind() == 'n' {
		return d.Set([]any{value}, path...)
	}
	array := found[len(found)-1]
	if array.Value.Kind() != '[' {
		return d.mismatch(array, path, "a list")
	}
	return d.insert(array, nil, value)
}

// SetElement replaces element i of the array at path, which must have one.
func (d *Doc) SetElement(value any, i int, path ...string) error {
	found := d.find(path)
	return d.replace(items(found[len(found)-1])[i].value, value)
}

// Remove takes the elements that match out of the array at path, and returns how
// many there were. match gets each as compact standard JSON.
func (d *Doc) Remove(match func(json.RawMessage) bool, path ...string) (int, error) {
	return d.removeAll(path, func(it item) bool { return it.key == nil && match(standard(it.value)) })
}

// Delete takes the key at path out of its object, if it is there.
func (d *Doc) Delete(path ...string) error {
	last := len(path) - 1
	_, err := d.removeAll(path[:last], func(it item) bool { return it.named(path[last]) })
	return err
}

// Prune deletes the keys along path, innermost first, whose array or object holds
// nothing, not even a comment. It undoes what Set and Append created on the way.
func (d *Doc) Prune(path ...string) error {
	for i, key := range slices.Backward(path) {
		if _, err := d.removeAll(path[:i], func(it item) bool { return it.named(key) && d.hollow(it.value) }); err != nil {
			return err
		}
	}
	return nil
}

// Empty reports whether the document holds nothing, not even a comment.
func (d *Doc) Empty() bool {
	return d.hollow(d.root) && d.root.BeforeExtra.IsStandard() && d.root.AfterExtra.IsStandard()
}

func (d *Doc) hollow(v hujson.Value) bool {
	kind := v.Value.Kind()
	return (kind == '{' || kind == '[') && strings.TrimSpace(string(d.text[v.StartOffset+1:v.EndOffset-1])) == ""
}

// removeAll removes the matching items of the values at path. It works from the
// end of the text, so that the offsets still to be used stay right.
func (d *Doc) removeAll(path []string, match func(item) bool) (removed int, err error) {
	for n := range slices.Backward(d.find(path)) {
		for i, it := range slices.Backward(items(d.find(path)[n])) {
			if !match(it) {
				continue
			}
			if err := d.remove(d.find(path)[n], i); err != nil {
				return removed, err
			}
			removed++
		}
	}
	return removed, nil
}

func (d *Doc) mismatch(v hujson.Value, path []string, want string) error {
	line, column := d.Position(v.StartOffset)
	name := cmp.Or(strings.Join(path, "."), "the top level")
	return fmt.Errorf("line %d, column %d: %s is not %s", line, column, name, want)
}
