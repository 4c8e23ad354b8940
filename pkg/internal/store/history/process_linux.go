package history

import (
	"fmt"
	"os"
	"strings"
)

// describeProcess returns the name and the parent of a process, or nothing.
func describeProcess(pid int) (name string, parent int) {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, _ := strings.Cut(string(data), "(")
	name, rest, _ = strings.Cut(rest, ") ")
	_, _ = fmt.Sscanf(rest, "%c %d", new(rune), &parent)
	return name, parent
}
