package gitfile

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// TrackedIn returns the files that the repository at root tracks below the given folders.
func TrackedIn(root string, folders []string) (files []string) {
	wanted := make(map[string]bool, len(folders))
	for _, folder := range folders {
		wanted[folder[len(root)+1:]] = true
	}
	own, common := Dirs(root)
	hashSize := sha1.Size
	if setting(filepath.Join(common, "config"), "objectformat") == "sha256" {
		hashSize = sha256.Size
	}
	entries, _ := os.ReadDir(own) // without a repository nothing is tracked
	for _, e := range entries {
		if e.Name() != "index" && !strings.HasPrefix(e.Name(), "sharedindex.") {
			continue
		}
		data := read(filepath.Join(own, e.Name()), 1<<30)
		var dir []byte
		var inside bool
		for name := range indexNames(data, hashSize) {
			// The names are sorted, so most share the folder of the one before.
			if d := name[:bytes.LastIndexByte(name, '/')+1]; !bytes.Equal(d, dir) {
				dir, inside = append(dir[:0], d...), false
				for end, c := range dir {
					inside = inside || c == '/' && wanted[string(dir[:end])]
				}
			}
			if inside && filepath.IsLocal(string(name)) {
				files = append(files, filepath.Join(root, string(name)))
			}
		}
	}
	return files
}

// indexNames yields the names in an index of version 2 to 4, as gitformat-index(5) describes
// it, until it meets damage. A name is valid only until the next.
func indexNames(data []byte, hashSize int) iter.Seq[[]byte] {
	const (
		statSize = 40
		extended = 0x4000
	)
	return func(yield func([]byte) bool) {
		if len(data) < 12 || string(data[:4]) != "DIRC" {
			return
		}
		compressed, count, rest := binary.BigEndian.Uint32(data[4:]) == 4, binary.BigEndian.Uint32(data[8:]), data[12:]
		var name []byte
		for range count {
			start := statSize + hashSize + 2
			if len(rest) < start+2 {
				return
			}
			if binary.BigEndian.Uint16(rest[start-2:])&extended != 0 {
				start += 2
			}
			dropped := len(name)
			if compressed {
				dropped, start = varint(rest, start)
			}
			length := bytes.IndexByte(rest[start:], 0)
			if length < 0 || dropped > len(name) {
				return
			}
			name = append(name[:len(name)-dropped], rest[start:start+length]...)
			end := start + length + 1
			if !compressed {
				end = min((end+7)&^7, len(rest))
			}
			if rest = rest[end:]; !yield(name) {
				return
			}
		}
	}
}

// varint reads the number at data[start:], and returns where it ends.
func varint(data []byte, start int) (n, end int) {
	for end = start; end < len(data) && n < 1<<20; n = (n + 1) << 7 {
		n |= int(data[end] & 0x7f)
		if end++; data[end-1]&0x80 == 0 {
			break
		}
	}
	return n, end
}
