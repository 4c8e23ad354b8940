package plan

import "github.com/pmode/pmode/pkg/internal/turn/prose"

// The words of headings and lead-ins, in English and then Indonesian.
const (
	planWords prose.Vocabulary = `plan roadmap rencana rencananya`

	// planFollowers can follow "plan" where it is being presented.
	planFollowers prose.Vocabulary = `to for is would will i i'd i'll i've we that of going in with based now looks below
		steps outline overview v2 v3 here follows`

	// presenting words can come before "the plan" where it is being presented.
	presenting prose.Vocabulary = `is here's here that's what's so and then now propose suggest recommend outline outlined
		draft drafted present share out together`

	// otherPlans stand next to "plan" when it is not the work being proposed.
	otherPlans prose.Vocabulary = `test testing verification validation qa rollback fallback backup contingency query
		pricing subscription old original previous earlier initial your review feedback was
		pengujian verifikasi lama awal sebelumnya cadangan`

	revisionWords prose.Vocabulary = `revised updated new final corrected amended refined simpler better v2 v3
		revisi baru terbaru`

	stepWords prose.Vocabulary = `steps step-by-step tasks todo todos to-do checklist phases actions action sequence order
		langkah langkah-langkah langkahnya tahapan tugas`

	//nolint:misspell // Indonesian
	workWords prose.Vocabulary = `changes change implementation approach solution fix fixes design proposal proposed edits
		work strategy modifications migration rollout execution
		perubahan implementasi pendekatan solusi perbaikan`

	choiceWords prose.Vocabulary = `option options alternative alternatives approaches ways choices choose pick either plans
		possibilities questions question clarify clarification clarifications
		opsi pilihan alternatif pertanyaan pilih`

	objectionWords prose.Vocabulary = `but however concerns comments questions options problems feedback tapi tetapi namun`

	// contextWords and checkWords name the sections that frame a plan document.
	contextWords prose.Vocabulary = `context background goal goals problem motivation objective assumptions
		konteks latar tujuan`
	checkWords prose.Vocabulary = `verification verify validation test tests testing acceptance verifikasi pengujian`

	// reportWords name a text about work that exists already.
	reportWords prose.Vocabulary = `summary review report analysis findings results recap changelog audit comparison
		postmortem guide notes ringkasan temuan hasil laporan`

	asideWords = contextWords + " " + checkWords + " " + reportWords + ` overview current currently existing
		risks risk note caveats concerns issues problems bugs comments feedback observations suggestions nits gaps cause causes
		reasons why decisions considerations constraints requirements prerequisites non-goals tradeoffs trade-offs pros cons
		benefits references criteria rollback future follow-ups follow-up usage example examples cases flow works happens
		reproduction repro architecture dependencies outcome outcomes impact effort
		risiko catatan masalah asumsi penyebab`

	pastWords prose.Vocabulary = `done completed complete finished implemented executed made did changed applied found
		reviewed took taken accomplished happened followed sudah telah selesai`

	prepositions prose.Vocabulary = `to for of in on with about from by per untuk pada`
)

// verbs open an instruction.
const verbs prose.Vocabulary = `add address adjust allow analyze apply audit avoid backfill back benchmark build bump cache call
	capture centralize change check clean clear close collect combine commit compare compute configure confirm connect consolidate
	convert copy cover create cut declare decouple define delete deploy deprecate design detect disable document drop edit
	emit enable enforce ensure expand export expose extend extract fetch find finish fix flip gate generate guard handle
	hook identify implement import improve include initialize inject inline insert inspect install instrument integrate
	introduce investigate keep limit load locate log look make map mark measure merge migrate mock modify monitor move
	normalize open parse pass patch persist pin point port prepare preserve profile publish push raise read rebuild record
	reduce refactor regenerate register reject release remove rename render replace reproduce require rerun re-run reset
	resolve restart restore restructure retire retry return reuse revert review rework rewrite roll rotate route run save
	scaffold send set setup ship show simplify skip split start stop store stream strip support swap switch sync tag teach
	test thread tighten track trace turn unify update upgrade use validate verify wire wrap write
	baca buat cek ganti gunakan hapus implementasikan jalankan pasang pastikan perbaiki perbarui periksa pindahkan pisahkan
	simpan tambah tambahkan terapkan tulis ubah uji membuat menambah menambahkan menghapus mengubah memperbarui menjalankan`

// irregularPast opens a report, as words in -ed do.
const irregularPast prose.Vocabulary = `ran wrote rewrote made built rebuilt kept found took sent sudah telah`
