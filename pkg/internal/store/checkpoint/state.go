package checkpoint

import (
	"time"

	"golang.org/x/sys/unix"
)

// Kind says what is at a path. The numbers are stored.
type Kind uint8

// The kinds.
const (
	Absent Kind = iota
	File
	Link
	Folder
	Special // a socket, a pipe or a device
)

// Gap says why the store does not hold a file's content, or a folder's. The numbers are stored.
type Gap uint8

// The gaps.
const (
	NoGap Gap = iota
	Dependencies
	Ignored
	Private
	Unreadable
	TooLarge
	NoTime
	NoRoom
	Unwritable
)

// String completes "it was left out, because…".
func (g Gap) String() string {
	switch g {
	case Dependencies:
		return "it is a dependency or build folder that git ignores"
	case Ignored:
		return "it is a folder that git ignores"
	case Private:
		return "pmode takes no checkpoint of a home directory or of its own state"
	case Unreadable:
		return "it cannot be read"
	case TooLarge:
		return "it is larger than history.maxFileMiB"
	case NoTime:
		return "the checkpoint reached history.timeoutMs"
	case NoRoom:
		return "the store has no room for it within history.maxMiB"
	}
	return "the store's disk is full or cannot be written"
}

// ByDesign reports whether every project has such gaps, so that they are no news.
func (g Gap) ByDesign() bool { return g <= Private }

// State is what is at a path. The zero State is nothing.
type State struct {
	Kind Kind   `json:"kind"`
	Perm uint16 `json:"perm,omitzero"`
	Size int64  `json:"size,omitzero"`
	Sum  Sum    `json:"sum,omitzero"` // of a file's content, or a link's target
	Gap  Gap    `json:"gap,omitzero"`
	// Stamp sums up the inode's number and times, which every change moves.
	Stamp uint64 `json:"stamp,omitzero"`
}

// Held reports whether the store has all that it takes to bring s back.
func (s State) Held() bool { return s.Gap == NoGap && s.Kind != Special }

func (s State) hasContent() bool { return s.Kind == File || s.Kind == Link }

// Same reports whether nothing changed between s and other.
func (s State) Same(other State) bool {
	switch {
	case s.Kind != other.Kind || s.Perm != other.Perm:
		return false
	case s.Held() && other.Held():
		return s.Sum == other.Sum
	}
	return s.Stamp == other.Stamp
}

// stateOf returns the state that stat describes, still without its sum.
func stateOf(stat *unix.Stat_t) State {
	s := State{Kind: File, Perm: uint16(stat.Mode & 0o7777), Size: stat.Size, Stamp: stamp(stat)}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFLNK:
		s.Kind, s.Perm = Link, 0
	case unix.S_IFDIR:
		s = State{Kind: Folder, Perm: s.Perm}
	default:
		s = State{Kind: Special}
	}
	return s
}

func stamp(stat *unix.Stat_t) (sum uint64) {
	for _, n := range [...]int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
		sum = (sum ^ sum>>32 ^ uint64(n)) * 0x9e3779b97f4a7c15
	}
	return sum
}

// racy reports whether a file that last changed at changed, and is read now, could
// change once more within the same tick of its file system's clock, and so keep its stamp.
func racy(changed time.Time) bool {
	tick := 20 * time.Millisecond
	if changed.Nanosecond()%int(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // FAT, exFAT, HFS+
	}
	return time.Since(changed) < tick
}
