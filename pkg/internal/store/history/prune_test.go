package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// diskUse returns the space that the history really takes, as du counts it.
func (r *rig) diskUse() (size int64) {
	r.must(filepath.Walk(r.Dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Sys().(*syscall.Stat_t).Blocks * 512
		}
		return err
	}))
	return size
}

// churn plays turns that each rewrite files with a command and with a file tool. It fails if the
// store ever outgrows its bound, and returns the most that it took.
func (r *rig) churn(turns, fileSize int) (peak int64) {
	content := func(name string, turn int) string {
		return fmt.Sprintf("%-20d%s", turn, strings.Repeat(name, fileSize))
	}
	for i := range turns {
		r.prompt()
		r.run("script", func() { r.write("a", content("a", i)) })
		r.edit("b", content("b", i))
		if i%(turns/100+1) == 0 {
			peak = max(peak, r.diskUse())
		}
		r.must(r.Stop(r.ctx, r.turn, "done"))
	}
	if peak > int64(r.Settings.MaxMiB)<<20 {
		r.t.Fatalf("the store took %d bytes", peak)
	}
	for back := range 2 {
		r.revert(Request{})
		r.equal("files", r.files(), fmt.Sprintf("a=%-20[1]d b=%-20[1]d", turns-2-back))
	}
	return peak
}

func TestTheStoreStaysWithinItsBound(t *testing.T) {
	r := newRig(t)
	r.Settings.MaxMiB = 1
	r.churn(80, 30_000)
}

// BenchmarkTenThousandTurns writes twelve times what the store may hold.
func BenchmarkTenThousandTurns(b *testing.B) {
	for b.Loop() {
		r := newRig(b)
		r.Settings.MaxMiB = 32
		peak := r.churn(10_000, 20_000)
		names, err := r.Journal().Names()
		r.must(err)
		b.ReportMetric(100*float64(peak)/(32<<20), "%-of-bound")
		b.ReportMetric(float64(len(names)), "turns-kept")
	}
}

func TestOneTurnCannotOutgrowTheBoundOrPushOutItsOwnStart(t *testing.T) {
	r := newRig(t)
	r.Settings.MaxMiB = 1
	r.write("mine", "precious")
	r.run("script", func() { r.remove("mine") })
	for i := range 40 {
		r.run("script", func() { r.write("churn", fmt.Sprint(i, strings.Repeat("x", 50_000))) })
	}
	r.equal("within the bound", r.diskUse() <= 1<<20+32<<10, true) // but for the folders themselves
	r.revert(Request{})
	r.equal("files", r.files(), "mine=precious")
}

func TestAProjectLargerThanTheBoundKeepsItsNewestFiles(t *testing.T) {
	r := newRig(t)
	r.Settings.MaxMiB = 1
	for i := range 30 {
		r.write(fmt.Sprint("old/", i), fmt.Sprint(i, strings.Repeat("x", 50_000)))
	}
	time.Sleep(20 * time.Millisecond)
	r.write("recent", strings.Repeat("y", 50_000))
	before := r.tree()
	news := r.run("script", func() { r.remove("recent") }).News
	r.equal("told", len(news) == 1 && strings.Contains(news[0], "no room"), true)
	r.revert(Request{})
	r.equal("the tree", r.tree(), before)
}

func TestOldTurnsGoWithTheirCopies(t *testing.T) {
	r := newRig(t)
	r.write("a", "an old secret")
	r.run("script", func() { r.remove("a") })
	long := time.Now().AddDate(0, 0, -15)
	r.must(os.Chtimes(filepath.Join(r.Journal().Dir, string(r.turn)+".jsonl"), long, long))

	// A project that nobody has worked in since is pruned by another.
	abandoned := *r
	abandoned.Dir, abandoned.Settings.MaxDays = r.Dir+"2", -1
	abandoned.edit("b", "another secret")

	r.prompt()
	r.must(r.locked(r.ctx, func(s *session) error { s.ledger.Pruned = long; return nil }))
	r.must(r.Stop(r.ctx, r.turn, "done"))
	for _, h := range []History{r.History, abandoned.History} {
		objects, err := h.Store().Objects()
		r.must(err)
		r.equal("objects", len(objects), 0)
		_, err = h.Find(Query{})
		r.equal("nothing to undo", errors.Is(err, ErrNothing), true)
	}
}
