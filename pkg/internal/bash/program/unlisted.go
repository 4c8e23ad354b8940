package program

import (
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/word"
)

// unlisted stands for every program and subcommand that has no entry. Of those, pmode
// can go only by words that mean the same everywhere.
var unlisted = Program{Opaque: true, Uses: []Use{
	{Kind: Infrastructure, Does: "says that it destroys something", If: namesDestruction},
	{Kind: Publish, Does: publishes, If: func(c *Call) bool { return c.Meets(publishVerb) }},
	destructiveTask,
}}

var (
	destructiveTask = Use{Kind: Database, Does: "says that it drops or resets a database", If: namesDataLoss}

	// taskUses are for the programs that run a project's tasks by name.
	taskUses = []Use{destructiveTask, {Kind: Infrastructure, Does: "says that it destroys something", If: namesTeardown}}
)

// verbs returns the parts of the first few words of a call: db and reset for both
// "db reset" and "db:reset".
func (c *Call) verbs() (parts []string) {
	args := c.Positional()
	for _, arg := range args[:min(len(args), 3)] {
		if text := arg.Word.Text; arg.Word.IsLiteral() && !strings.ContainsAny(text, "/. ") {
			parts = append(parts, partsOf(text)...)
		}
	}
	return parts
}

func partsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(":-_.", r) })
}

func namesDataLoss(c *Call) bool {
	const (
		data word.List = "db database databases schema migrate migration migrations prisma supabase ecto"
		loss word.List = "drop reset wipe fresh nuke flush purge truncate destroy recreate replant"
	)
	parts := append(partsOf(c.Levels()[0].Name), c.verbs()...)
	return slices.ContainsFunc(parts, data.Has) && slices.ContainsFunc(parts, loss.Has) && !slices.Contains(parts, "test") ||
		slices.ContainsFunc(c.Operands, func(w word.Word) bool { return w.Is("db:schema:load") || w.Is("db:structure:load") })
}

func namesDestruction(c *Call) bool {
	const (
		destroys  word.List = "destroy terminate teardown nuke deprovision"
		deletes   word.List = "delete drop purge wipe"
		resources word.List = "app apps bucket buckets cluster clusters collection " +
			"database databases db domain environment index instance instances " +
			"namespace org project projects repo repository server servers site " +
			"stack table topic vm volume volumes workspace zone"
		unasked word.List = "-y --yes --force --confirm --no-confirm --auto-approve --all"
	)
	verbs := c.verbs()
	return slices.ContainsFunc(verbs, destroys.Has) ||
		slices.ContainsFunc(verbs, deletes.Has) && (slices.ContainsFunc(verbs, resources.Has) || c.Has(unasked))
}

// namesTeardown is namesDestruction for a task, whose name alone tells.
func namesTeardown(c *Call) bool {
	verbs := c.verbs()
	return slices.Contains(verbs, "destroy") && !slices.Contains(verbs, "test")
}
