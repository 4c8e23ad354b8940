package text

import "testing"

func TestEscaping(t *testing.T) {
	tests := []struct{ in, line, block string }{
		{"ls -l 'é ☐'", "ls -l 'é ☐'", "ls -l 'é ☐'"},
		{"a\n\tb", `a\n\tb`, "a\n\tb"},
		{"\x1b[2Jx\r", `\x1b[2Jx\r`, `\x1b[2Jx\r`},
		{"\u009b\u202e\x9b", `\u009b\u202e\x9b`, `\u009b\u202e\x9b`},
	}
	for _, tt := range tests {
		if got := Line(tt.in); got != tt.line {
			t.Errorf("Line(%q) = %q, want %q", tt.in, got, tt.line)
		}
		if got := Block(tt.in); got != tt.block {
			t.Errorf("Block(%q) = %q, want %q", tt.in, got, tt.block)
		}
	}
}

func TestCut(t *testing.T) {
	tests := []struct {
		in    string
		limit int
		want  string
	}{
		{"short", 5, "short"},
		{"ééééé", 5, "ééééé"},
		{"abcdefghijklmnopqrstuvwxyé", 17, "abcdef… […] …wxyé"},
	}
	for _, tt := range tests {
		if got := Cut(tt.in, tt.limit); got != tt.want {
			t.Errorf("Cut(%q, %d) = %q, want %q", tt.in, tt.limit, got, tt.want)
		}
	}
}
