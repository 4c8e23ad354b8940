package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// indexHeader names the format of an index.
const indexHeader = "pmode index 1\n"

// entry is the state in which a path was last seen.
type entry struct {
	path Path
	State
	racy bool // its stamp cannot be trusted; see [racy]
	seen bool // by the walk that is under way
}

// index is what a scan or a watch last saw.
//
// Stored, it is the header and then batches of entries, of which the later count. So an edit
// costs one short append however large the project is. A batch starts with its length and its
// CRC-32, and an entry is the fields of [entry.append]. All numbers are little-endian.
type index struct {
	entries map[Path]*entry
	stored  int  // entries in the file, the outdated ones too
	damaged bool // the file ends in something else, so the entries may be outdated
}

// entrySize is the length of a stored entry without its path, which comes last.
const entrySize = 4 + 1 + 1 + 1 + 2 + 8 + 8 + len(Sum{})

func (e *entry) append(b []byte) []byte {
	var racy byte
	if e.racy {
		racy = 1
	}
	b = binary.LittleEndian.AppendUint32(b, uint32(len(e.path)))
	b = append(b, byte(e.Kind), byte(e.Gap), racy)
	b = binary.LittleEndian.AppendUint16(b, e.Perm)
	b = binary.LittleEndian.AppendUint64(b, uint64(e.Size))
	b = binary.LittleEndian.AppendUint64(b, e.Stamp)
	return append(append(b, e.Sum[:]...), e.path...)
}

// decode reads the entry at the start of b, and returns the rest.
func (e *entry) decode(b []byte) (rest []byte, ok bool) {
	if len(b) < entrySize {
		return nil, false
	}
	end := entrySize + int(binary.LittleEndian.Uint32(b))
	if end > len(b) {
		return nil, false
	}
	e.Kind, e.Gap, e.racy = Kind(b[4]), Gap(b[5]), b[6] == 1
	e.Perm = binary.LittleEndian.Uint16(b[7:])
	e.Size = int64(binary.LittleEndian.Uint64(b[9:]))
	e.Stamp = binary.LittleEndian.Uint64(b[17:])
	e.Sum, e.path = Sum(b[25:]), Path(b[entrySize:end])
	return b[end:], true
}

func appendBatch(b []byte, entries []*entry) []byte {
	start := len(b)
	b = append(slices.Grow(b, len(entries)*(entrySize+40)), make([]byte, 8)...)
	for _, e := range entries {
		b = e.append(b)
	}
	binary.LittleEndian.PutUint32(b[start:], uint32(len(b)-start-8))
	binary.LittleEndian.PutUint32(b[start+4:], crc32.ChecksumIEEE(b[start+8:]))
	return b
}

func cutBatch(b []byte) (batch, rest []byte, ok bool) {
	if len(b) < 8 {
		return nil, nil, false
	}
	end := 8 + int(binary.LittleEndian.Uint32(b))
	if end > len(b) {
		return nil, nil, false
	}
	return b[8:end], b[end:], crc32.ChecksumIEEE(b[8:end]) == binary.LittleEndian.Uint32(b[4:])
}

// decodeIndex reads as much of data as is whole. No data is an empty index.
func decodeIndex(data []byte) *index {
	slab := make([]entry, 0, len(data)/(entrySize+16))
	x := &index{entries: make(map[Path]*entry, cap(slab))}
	rest, ok := bytes.CutPrefix(data, []byte(indexHeader))
	for ok && len(rest) > 0 {
		var batch []byte
		for batch, rest, ok = cutBatch(rest); ok && len(batch) > 0; x.stored++ {
			if len(slab) == cap(slab) {
				slab = make([]entry, 0, 256)
			}
			slab = append(slab, entry{})
			e := &slab[len(slab)-1]
			if batch, ok = e.decode(batch); ok {
				x.set(e)
			}
		}
	}
	x.damaged = !ok && data != nil
	return x
}

func (x *index) encode() []byte {
	return appendBatch([]byte(indexHeader), slices.Collect(maps.Values(x.entries)))
}

func (x *index) set(e *entry) {
	if e.Kind == Absent {
		delete(x.entries, e.path)
	} else {
		x.entries[e.path] = e
	}
}

func (x *index) state(p Path) State {
	if e := x.entries[p]; e != nil {
		return e.State
	}
	return State{}
}

func (x *index) sums() []Sum {
	sums := make([]Sum, 0, len(x.entries))
	for _, e := range x.entries {
		sums = append(sums, e.Sum)
	}
	return sums
}

func (s *Store) indexPath() string { return filepath.Join(s.Dir, "index") }

func (s *Store) loadIndex() (*index, error) {
	data, err := os.ReadFile(s.indexPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return decodeIndex(data), nil
}

// saveIndex stores x, which differs from its file by the updated entries.
func (s *Store) saveIndex(x *index, updated []*entry) error {
	if x.damaged || x.stored == 0 || x.stored+len(updated) > len(x.entries)*3/2+100 {
		return Replace(s.indexPath(), x.encode())
	}
	return s.appendIndex(updated)
}

// appendIndex updates entries in the index, if there is one.
func (s *Store) appendIndex(updated []*entry) error {
	if len(updated) == 0 {
		return nil
	}
	f, err := os.OpenFile(s.indexPath(), os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if n, err := f.Write(appendBatch(nil, updated)); err != nil {
		if info, statErr := f.Stat(); statErr == nil {
			_ = f.Truncate(info.Size() - int64(n)) // otherwise the next scan finds the damage
		}
		return errors.Join(err, f.Close())
	}
	return f.Close()
}
