package decisionlog

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

const piSuffix = "-pi-automode"

// Path returns the file that takes the entries written at now.
func (l Log) Path(now time.Time) string {
	at, id := l.Location, fileID(l.ConversationID)
	day := filepath.Join("logs", encodeDir(l.Cwd), now.UTC().Format(time.DateOnly))
	switch {
	case filepath.IsAbs(at.SessionFile):
		ext := filepath.Ext(at.SessionFile)
		return strings.TrimSuffix(at.SessionFile, ext) + piSuffix + cmp.Or(ext, ".jsonl")
	case filepath.IsAbs(at.SessionDir):
		return filepath.Join(at.SessionDir, id+piSuffix+".jsonl")
	case filepath.IsAbs(at.AgentDir):
		return filepath.Join(at.AgentDir, "extensions", "pi-automode", day, id+piSuffix+".jsonl")
	}
	return filepath.Join(l.StateDir, day, id+"-pmode.jsonl")
}

// encodeDir turns a path into one name, as pi does for its sessions.
func encodeDir(dir string) string {
	return "--" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(dir, "/")) + "--"
}

// fileID returns id if it is safe in a file's name, and otherwise its hash.
func fileID(id string) string {
	const (
		alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
		inner        = "._-"
		maxLength    = 200 // with a suffix, within the 255 bytes of a name
	)
	if len(id) <= maxLength && strings.Trim(id, alphanumeric+inner) == "" && strings.Trim(id, inner) == id {
		return cmp.Or(id, "unknown")
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("invalid-%x", sum[:8])
}
