// Package patch writes the changes to files in the format that `git apply` takes.
package patch

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// File is one version of a regular file or, with its target as content, of a symbolic link.
type File struct {
	Mode    fs.FileMode
	Content []byte
}

// Write writes the change of the file called name. A nil version is one that does
// not exist. A change that git cannot express, such as most of the permission
// bits, gives no output.
func Write(w io.Writer, name string, before, after *File) error {
	if before != nil && after != nil && before.Mode.Type() != after.Mode.Type() {
		if err := Write(w, name, before, nil); err != nil {
			return err
		}
		before = nil
	}
	sameContent := before.id() == after.id()
	if sameContent && before.mode() == after.mode() {
		return nil
	}

	var out bytes.Buffer
	from, to := quote("a/"+name), quote("b/"+name)
	fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
	switch {
	case before == nil:
		from = "/dev/null"
		fmt.Fprintf(&out, "new file mode %s\n", after.mode())
	case after == nil:
		to = "/dev/null"
		fmt.Fprintf(&out, "deleted file mode %s\n", before.mode())
	case before.mode() != after.mode():
		fmt.Fprintf(&out, "old mode %s\nnew mode %s\n", before.mode(), after.mode())
	}
	if !sameContent {
		fmt.Fprintf(&out, "index %s..%s", before.id(), after.id())
		if before.mode() == after.mode() {
			out.WriteString(" " + after.mode())
		}
		out.WriteString("\n")
		writeContent(&out, from, to, before, after)
	}
	_, err := out.WriteTo(w)
	return err
}

// Count returns how many lines a change adds and removes, unless it is binary.
func Count(before, after *File) (added, removed int, isBinary bool) {
	if before.binary() || after.binary() {
		return 0, 0, true
	}
	lines := hunks(before, after)
	return bytes.Count(lines, []byte("\n+")), bytes.Count(lines, []byte("\n-")), false
}

func writeContent(out *bytes.Buffer, from, to string, before, after *File) {
	if before.binary() || after.binary() {
		out.WriteString("GIT binary patch\n")
		writeLiteral(out, after.content())
		writeLiteral(out, before.content()) // for `git apply --reverse`
	} else if lines := hunks(before, after); lines != nil {
		fmt.Fprintf(out, "--- %s\n+++ %s\n%s", endName(from), endName(to), lines)
	}
}

// endName ends a name that holds a space with a tab, as git does for the sake of patch(1).
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func hunks(before, after *File) []byte {
	return bytes.TrimPrefix(diff.Diff("", before.content(), "", after.content()), []byte("diff  \n--- \n+++ \n"))
}

// writeLiteral writes content compressed, in lines of git's own base 85 that start with their length.
func writeLiteral(out *bytes.Buffer, content []byte) {
	const (
		lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
		digits  = "0123456789" + lengths + "!#$%&()*+-;<=>?@^_`{|}~"
	)
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write(content) // a buffer takes everything
	z.Close()

	fmt.Fprintf(out, "literal %d\n", len(content))
	for packed.Len() > 0 {
		line := packed.Next(len(lengths))
		out.WriteByte(lengths[len(line)-1])
		for ; len(line) > 0; line = line[min(4, len(line)):] {
			var group [4]byte
			copy(group[:], line)
			n := binary.BigEndian.Uint32(group[:])
			for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
				out.WriteByte(digits[n/place%85])
			}
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
}

func (f *File) content() []byte {
	if f == nil {
		return nil
	}
	return f.Content
}

func (f *File) binary() bool { return bytes.IndexByte(f.content(), 0) >= 0 }

func (f *File) mode() string {
	switch {
	case f == nil:
		return ""
	case f.Mode&fs.ModeSymlink != 0:
		return "120000"
	case f.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// id returns git's name for the content, without which it applies no binary patch.
func (f *File) id() string {
	if f == nil {
		return strings.Repeat("0", 2*sha1.Size)
	}
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", len(f.Content))
	h.Write(f.Content)
	return fmt.Sprintf("%x", h.Sum(nil))
}

// quote writes a name as git does: in quotes, with octal escapes, unless it is plain ASCII.
func quote(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	if b.Len() == len(name) {
		return name
	}
	return `"` + b.String() + `"`
}
