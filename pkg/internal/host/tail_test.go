package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTailFindsAMarkerAcrossChunks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "transcript")
	for after := 32<<10 - 20; after < 32<<10+200; after++ {
		content := "MARK old\n" + strings.Repeat("x\n", 1000) + "a MARK new\n" + strings.Repeat("y", after) + "MARK"
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		var marked []string
		for line := range Tail(path, "MARK") {
			if strings.Contains(string(line), "MARK ") {
				marked = append(marked, string(line))
			}
		}
		if len(marked) != 1 || marked[0] != "a MARK new" {
			t.Errorf("with %d bytes after it, Tail gave the marked lines %q", after, marked)
		}
	}
}
