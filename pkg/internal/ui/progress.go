package ui

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// Bar draws part of whole in width cells. A part that is not zero always shows.
func Bar(part, whole int64, width int) string {
	filled := 0
	if part > 0 {
		filled = max(1, int(int64(width)*min(part, whole)/max(whole, 1)))
	}
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

// Progress is a writer that counts bytes, and draws a bar on a terminal once the work
// has taken a second.
type Progress struct {
	out         io.Writer
	done, total int64
	next        time.Time
	drawn       bool
}

// NewProgress returns the progress towards total bytes. It is silent unless out is a terminal.
func NewProgress(out io.Writer, total int64) *Progress {
	if !IsTerminal(out) {
		out = io.Discard
	}
	return &Progress{out: out, total: total, next: time.Now().Add(time.Second)}
}

func (p *Progress) Write(b []byte) (int, error) {
	p.done += int64(len(b))
	if now := time.Now(); now.After(p.next) {
		fmt.Fprintf(p.out, "\r%s %d of %d MB", Bar(p.done, p.total, 30), p.done/1e6, max(p.done, p.total)/1e6)
		p.next, p.drawn = now.Add(100*time.Millisecond), true
	}
	return len(b), nil
}

// Clear takes the bar off the screen, until more is written.
func (p *Progress) Clear() {
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
