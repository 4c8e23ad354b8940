package checkpoint

import (
	"os"
	"path/filepath"

	"github.com/pmode/pmode/pkg/internal/bash/effect"
	"github.com/pmode/pmode/pkg/internal/store/gitfile"
)

// locate fills in what a walk from the repository's root would know on entering dir.
func (w *walk) locate(at *place, dir string) (gap Gap) {
	if _, err := os.Lstat(filepath.Join(dir, gitfile.DirName)); err == nil || dir == w.Root {
		at.repository, at.ignores = dir, gitfile.RepositoryIgnores(dir, w.Home, w.ConfigHome)
	} else if dir != "/" {
		if gap = w.locate(at, filepath.Dir(dir)); gap != Dependencies && at.repository != "" {
			gap = at.classify(dir)
		}
		at.ignored = gap != NoGap
	}
	if at.repository != "" {
		at.ignores = at.ignores.Enter(dir)
	}
	return gap
}

// classify tells whether git ignores a folder that lies in this one.
func (at *place) classify(abs string) Gap {
	if !at.ignored && !at.ignores.Match(abs, true) {
		return NoGap
	}
	dir, name := filepath.Dir(abs), filepath.Base(abs)
	// A rule such as "dist/*", or a .gitignore of its own, leaves out all but the folder itself.
	emptied := at.ignores.Match(dir+"/\x01", true)
	switch {
	// An everyday name counts only if a rule singles it out: data/out is part of the data.
	case effect.IsRegenerable(name) && (!effect.IsEveryday(name) || !emptied && at.ignores.Match(abs, true)):
		return Dependencies
	case emptied && !at.ignored && effect.IsRegenerable(filepath.Base(dir)):
		return Dependencies
	}
	return Ignored
}
