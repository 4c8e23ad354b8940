package plan

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/turn/prose"
)

// The names that headings and lead-ins give to what follows them, in English and then Indonesian.
//
//nolint:misspell // Indonesian
const (
	plans      prose.Vocabulary = `plan, roadmap, rencana, rencananya`
	procedures                  = plans + `, steps, tasks, todo, phases, order, sequence, langkah, langkah-langkah, tahapan`
	approaches prose.Vocabulary = `approach, solution, strategy`
	work                        = approaches + `, changes, change, implementation, fix, fixes, edit, edits, modifications,
		work, perubahan, implementasi, perbaikan`

	contexts prose.Vocabulary = `context, background, goal, goals, objective, motivation, konteks, tujuan`
	openings                  = contexts + `, overview, summary, introduction, problem`
	checks   prose.Vocabulary = `verification, validation, testing, test plan, acceptance, verifikasi, pengujian`
	reports  prose.Vocabulary = `summary, review, report, analysis, findings, results, audit, complete, how, ringkasan`
	choices  prose.Vocabulary = `option, options, alternative, alternatives, approaches, questions, opsi, pertanyaan`
	asides                    = openings + "," + checks + "," + reports + "," + choices + `, cause, causes, decisions,
		notes, risks, assumptions, scope, cases, outcome, references, rollback, risiko, catatan`

	prepositions prose.Vocabulary = `to, for, of, in, on, with, about, from, untuk, pada, dari, tentang`
)

// A topic is what a section is about. The later the topic, the likelier it is to hold the steps.
type topic int

const (
	aside     topic = iota // "Context", "Verification steps", "Out of scope"
	subject                // "Design", "Issues"
	other                  // "Backend"
	files                  // "Files to modify"
	approach               // "Solution"
	changes                // "Key changes"
	procedure              // "Implementation steps"
)

// topicOf reads the main phrase of a heading: "Changes to the tests" is about changes.
func topicOf(heading string) topic {
	words := prose.At(prose.Clauses(prose.MaskCode(heading)), 0)
	if i := prepositions.Index(words); i > 0 && words[0] != "out" {
		words = words[:i]
	}
	switch last := prose.At(words, len(words)-1); {
	case (checks + "," + choices + ", no, not, current, future, next").Opens(words), asides.Has(last):
		return aside
	case prose.Vocabulary("design, architecture, issues, problems, bugs, tests").Has(last):
		return subject
	case procedures.Has(last):
		return procedure
	case prose.Vocabulary("file, files, berkas").In(words) && len(words) <= 3:
		return files
	case approaches.Has(last):
		return approach
	case work.Has(last), len(words) == 2 && work.Has(words[0]):
		return changes
	}
	return other
}

// namesReport reports whether a title is one such as "Review of the parser" or "Audit results".
func namesReport(title string) bool {
	words := prose.At(prose.Clauses(title), 0)
	return reports.Opens(words) || reports.Has(prose.At(words, len(words)-1))
}

// announces reports whether e is a heading or a lead-in that presents a plan.
func announces(e entry) bool {
	label := prose.MaskCode(e.Text)
	if e.kind == prose.Paragraph {
		label = lastSentence(label)
	} else if !e.isHeading() || e.numbered {
		return false
	}
	words := prose.Words(label)
	switch {
	case !e.isHeading() && !strings.HasSuffix(label, ":") && !plans.Has(prose.At(words, len(words)-1)):
		return false
	case slices.ContainsFunc(prose.Clauses(label), presentsPlan):
		return !strings.HasSuffix(label, "?")
	case len(words) == 2 && prose.Vocabulary("proposed, recommended").Opens(words):
		return (work + "," + procedures).In(words)
	}
	return !choices.In(words) && intentions.In(words)
}

const intentions prose.Vocabulary = `what i'll do, what i will do, what i'd do, how i'll, how i'd, do the following,
	i propose, i suggest this, how to fix, implementation steps, action items, akan saya lakukan`

// presentsPlan tells "Here is my plan" and "Plan for the parser" from words about
// a plan, such as "Problems with the plan", "Plan review" and "Test plan".
func presentsPlan(clause []string) bool {
	i := plans.Index(clause)
	if i < 0 {
		return false
	}
	const (
		otherPlans prose.Vocabulary = `test, testing, verification, rollback, query, original, previous, old, your, each`
		followers  prose.Vocabulary = `to, for, of, is, would, i, i'd, i'll, that, in, with, based, going, v2, overview`
		presenters prose.Vocabulary = `is, here's, that's, so, now, then, outline, propose, present`
	)
	if (otherPlans + "," + prepositions).Has(prose.At(clause, i-1)) || slices.Contains(clause[:i], "before") {
		return false
	}
	// "The plan" is being presented only as a subject, or after words such as "here is".
	for j := max(i-3, 1); j < i; j++ {
		if prose.Vocabulary("the, this, my").Has(clause[j]) && !presenters.Has(clause[j-1]) {
			return false
		}
	}
	return i == len(clause)-1 || followers.Has(clause[i+1]) || strings.HasPrefix(clause[i], "rencana")
}

// introducesSteps reports whether the list after the paragraph lead, in a section about t, can be the
// steps. Among changes, a lead-in such as "Add a script that:" begins a description of the result.
func introducesSteps(lead string, t topic) bool {
	sentence := lastSentence(lead)
	words := prose.Words(sentence)
	switch {
	case !strings.HasSuffix(sentence, ":"):
		return true
	case choices.In(words), len(words) <= 3 && topicOf(sentence) == aside:
		return false
	}
	namesWork, namesFile := (procedures + "," + work + ", i'll, i will").In(words), strings.HasSuffix(lead, "`:")
	return namesWork || namesFile || t == procedure && !asides.In(words)
}

// isRemark reports whether the text of an item is a question, an option or a reviewer's finding.
func isRemark(text string) bool {
	const severities prose.Vocabulary = `critical, high, medium, low`
	label := prose.At(prose.Clauses(text), 0)
	switch {
	case len(label) == 1 && severities.In(label), strings.HasPrefix(text, "[P"), len(label) == 2 && choices.Opens(label):
		return true
	}
	return strings.HasSuffix(text, "?") || strings.Contains(text, "? ") && !strings.Contains(text, ": ")
}

func lastSentence(paragraph string) string {
	sentences := prose.Sentences(paragraph)
	return prose.At(sentences, len(sentences)-1)
}
