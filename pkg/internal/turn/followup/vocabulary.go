package followup

import "github.com/pmode/pmode/pkg/internal/turn/prose"

// Words that say the work is over, in English and then Indonesian.
const (
	indonesianVerdicts prose.Vocabulary = `selesai beres rampung tuntas kelar terselesaikan teratasi`

	verdicts = `done finished complete completed fixed resolved solved implemented addressed accomplished ready ` + indonesianVerdicts

	// verdictPairs are verdicts of two words.
	verdictPairs prose.Vocabulary = `all-set all-good all-green in-place that's-it that's-all that's-everything wrapped-up
		that-completes this-completes that-concludes that-wraps this-concludes this-wraps sudah-jadi udah-jadi
		siap-digunakan siap-dipakai sudah-hilang`

	// verdictFollowers can follow a verdict without turning it into something else.
	verdictFollowers prose.Vocabulary = `and now successfully with in as here for on across by all everything`

	passes prose.Vocabulary = `pass passes passed passing green succeed succeeds succeeded clean cleanly lulus lolos hijau berhasil sukses`
	checks prose.Vocabulary = `test tests suite checks specs ci build builds lint everything deployment deploy migration upgrade tes pengujian semua semuanya`

	changes = `implemented addressed fixed resolved completed finished added updated created removed deleted
		renamed refactored replaced moved migrated merged pushed committed opened applied changed wrote rewrote converted
		bumped upgraded reverted restored rebased deployed published released shipped landed extracted simplified switched
		corrected patched documented wired cleaned enabled disabled configured adjusted reworked dropped split made built
		consolidated posted replied squashed tightened solved optimized improved
		introduced integrated ported reorganized restructured rewritten reduced ` + indonesianChanges

	indonesianChanges prose.Vocabulary = `diperbaiki ditambahkan diperbarui dihapus diubah diterapkan diimplementasikan dibuat diselesaikan dikerjakan
		memperbaiki menambahkan memperbarui menghapus mengubah menerapkan mengimplementasikan membuat menyelesaikan
		perbaiki tambahkan perbarui hapus ubah terapkan implementasikan buat buatkan selesaikan ganti diganti
		kerjakan di-commit di-push di-merge di-deploy di-update`

	// narrator words can stand before a verb without changing who did it.
	narrator prose.Vocabulary = `i i've we we've have just also now successfully already and both all yes ok okay saya sudah telah`
)

// Words that keep a claim from counting.
const (
	negations prose.Vocabulary = `not never no nothing none neither cannot unable without 0 zero tidak tak belum bukan nggak gak`

	conditions prose.Vocabulary = `if once when until unless whether assuming after before
		jika kalau setelah sampai apabila bila begitu apakah sebelum`

	hedges prose.Vocabulary = `will would should could might may must need needs want hope hopefully expect think thought maybe
		sure ensure verify check confirm see try trying almost nearly far goal
		akan harus semoga mungkin hampir pastikan memastikan agar supaya nanti`

	hearsay prose.Vocabulary = `says said claims claimed prints printed katanya`

	// chores are done on the way to the task, and are not the task.
	chores prose.Vocabulary = `reading exploring looking searching scanning investigating analyzing gathering
		exploration scan download membaca`

	// scaffolding is written on the way to the task.
	scaffolding prose.Vocabulary = `debug temporary skeleton stub stubs placeholder placeholders sementara`

	parts     prose.Vocabulary = `step steps phase part stage task item batch langkah tahap bagian fase`
	fractions prose.Vocabulary = `first second third half halfway pertama sebagian setengah`
	numerals  prose.Vocabulary = `one two three four five six seven eight nine ten satu dua tiga empat lima`

	failures prose.Vocabulary = `fail fails failing failed failure failures broken errors gagal`

	// undone words can follow "still".
	undone prose.Vocabulary = `need needs have to missing broken red pending open running working left stubs empty
		times hangs crashes throws panics ada perlu harus error`

	// activities name work that is under way.
	activities prose.Vocabulary = `running checking looking working moving fixing adding updating writing reading testing
		implementing starting continuing investigating verifying trying creating wiring rerunning re-running building
		proceeding retrying debugging tackling waiting applying committing pushing refactoring removing migrating beginning
		lanjut menunggu`

	// addressesUser tells a question for the user from one that the agent asks itself.
	addressesUser prose.Vocabulary = `you your you'd i me we should shall want which ok okay proceed anda kamu saya mau mana apakah`
)
