package host

import (
	"bytes"
	"io"
	"iter"
	"os"
)

// Tail yields the lines of a transcript from the last one that has marker near its
// start, and so costs the same however much comes before. The first line may be the
// end of an earlier one. A missing transcript has no lines.
func Tail(path, marker string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		f, err := os.Open(path)
		if err != nil {
			return
		}
		defer f.Close()
		size, _ := f.Seek(0, io.SeekEnd) // then nothing is read
		start := lastIndex(f, size, []byte(marker))
		if start < 0 {
			return
		}
		const near = 512
		start = max(0, start-near)
		for line, err := range Lines(io.NewSectionReader(f, start, size-start)) {
			if err == nil && !yield(line) {
				return
			}
		}
	}
}

func lastIndex(r io.ReaderAt, size int64, marker []byte) int64 {
	const chunk = 32 << 10
	buf := make([]byte, chunk+len(marker))
	for end := size; end > 0; end -= chunk {
		from := max(0, end-chunk)
		n, _ := r.ReadAt(buf, from) // a short read is the file's end
		// Contains is many times faster than LastIndex.
		if bytes.Contains(buf[:n], marker) {
			return from + int64(bytes.LastIndex(buf[:n], marker))
		}
	}
	return -1
}
