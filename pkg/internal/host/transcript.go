package host

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"os"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/text"
)

// Archivist is a host whose transcripts, a JSON value a line, pmode can read.
type Archivist interface {
	Host
	// Transcripts returns the files of the project at root, or of every project
	// if root is "".
	Transcripts(env Env, root string) []string
	// Recognizes reports whether line can only come from this host's transcript.
	Recognizes(line []byte) bool
	// NewParser returns the parser for the lines of one transcript, in order.
	NewParser(Env) Parser
}

// Parser returns the entries in one line of a transcript, which are none for a
// line of another kind. It must not keep line.
type Parser func(line []byte) ([]call.Entry, error)

const maxLine = 16 << 20

// ErrLongLine stands for a line that was passed over to keep memory bounded.
var ErrLongLine = errors.New("a line is over 16 MiB")

// Lines yields the lines of r that are not blank, each valid until the next. It
// goes on after ErrLongLine, and ends after any other error.
func Lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReaderSize(text.NewReader(r), 256<<10)
		var long []byte
		for {
			line, err := reader.ReadSlice('\n')
			if more := errors.Is(err, bufio.ErrBufferFull); more || len(long) > 0 {
				if len(long) <= maxLine {
					long = append(long, line...)
				}
				if more {
					continue
				}
				line, long = long, long[:0]
			}
			if len(line) > maxLine {
				if !yield(nil, ErrLongLine) {
					return
				}
			} else if line = bytes.TrimSpace(line); len(line) > 0 && !yield(line, nil) {
				return
			}
			if err != nil {
				if err != io.EOF {
					yield(nil, err)
				}
				return
			}
		}
	}
}

// History yields the entries of the transcript at path, which is opened only when
// they are wanted. A transcript can lag behind its conversation, so a missing
// file and lines that do not parse are passed over.
func History(path string, parse Parser) iter.Seq2[call.Entry, error] {
	return func(yield func(call.Entry, error) bool) {
		f, err := os.Open(path)
		if err != nil {
			return
		}
		defer f.Close()
		for line, err := range Lines(f) {
			if errors.Is(err, ErrLongLine) {
				continue
			}
			if err != nil {
				yield(call.Entry{}, err)
				return
			}
			entries, _ := parse(line)
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}
