package recap

import (
	"cmp"
	"slices"
	"time"

	"github.com/pmode/pmode/pkg/internal/store/checkpoint"
	"github.com/pmode/pmode/pkg/internal/store/history"
	"github.com/pmode/pmode/pkg/internal/store/journal"
	"github.com/pmode/pmode/pkg/internal/text"
)

// Revert is what an undo or a redo does, or would do.
type Revert struct {
	ID string `json:"id"`
	// Verb is undo or redo.
	Verb string `json:"verb"`
	// Resumes says that it finishes one that was cut short.
	Resumes bool `json:"resumes,omitzero"`
	// Applied says that the files have been changed.
	Applied bool   `json:"applied"`
	Items   []Item `json:"files"`
	// Commands bring back what the turn changed in git.
	Commands []string `json:"gitCommands,omitzero"`
	Notes    []string `json:"notes,omitzero"`

	start        time.Time
	host, prompt string
}

// Item is one path that is not as the undo or redo wants it.
type Item struct {
	Path checkpoint.Path `json:"path"`
	// Action is restore for what is missing, remove for what should not exist, and revert for the rest.
	Action string        `json:"action"`
	Folder bool          `json:"folder,omitzero"`
	Chosen bool          `json:"chosen"`
	Apart  journal.Apart `json:"apart,omitzero"`
	// Conflict says what it would overwrite, and Problem why it cannot be done.
	Conflict string `json:"conflict,omitzero"`
	Problem  string `json:"problem,omitzero"`
}

func verb(redo bool) string {
	if redo {
		return "redo"
	}
	return "undo"
}

// NewRevert describes a plan, with the choices as they are now.
func NewRevert(p *history.Plan) Revert {
	r := Revert{
		ID: p.ID(), Verb: verb(p.Redo), Resumes: p.Resumes, Items: []Item{}, Commands: p.Commands, Notes: p.Notes,
		start: p.Name.Time(), host: p.Host, prompt: p.Prompt,
	}
	for _, it := range p.Items {
		if !it.Needed() {
			continue
		}
		item := Item{
			Path: it.Path, Action: "revert", Folder: isFolder(it.Reverse()),
			Chosen: it.Chosen, Apart: it.Apart, Conflict: it.Conflict,
		}
		switch {
		case it.Before.Kind == checkpoint.Absent:
			item.Action = "restore"
		case it.After.Kind == checkpoint.Absent:
			item.Action = "remove"
		}
		if it.Obstacle != nil {
			item.Conflict, item.Problem = "", it.Obstacle.Error()
		}
		r.Items = append(r.Items, item)
	}
	return r
}

// Changed returns the files that r changes.
func (r Revert) Changed() (files []File) {
	for _, it := range r.Items {
		if it.Chosen && it.Problem == "" {
			files = append(files, File{Path: it.Path, Folder: it.Folder})
		}
	}
	return files
}

// Problems returns the chosen items that cannot be changed.
func (r Revert) Problems() []Item {
	return where(r.Items, func(it Item) bool { return it.Chosen && it.Problem != "" })
}

// Label describes an item in a menu.
func (it Item) Label() string {
	label := it.Action + " " + name(it.Path, it.Folder)
	if remark := cmp.Or(it.Conflict, it.why()); remark != "" {
		label += "  (" + remark + ")"
	}
	return label
}

func (it Item) why() string {
	switch it.Apart {
	case journal.Shared:
		return "changed while another conversation ran too"
	case journal.OtherTime:
		return "changed while none of the turn's calls ran"
	}
	return ""
}

// Intro prints which turn it is, and what it may miss.
func (p Printer) Intro(r Revert) {
	p.heading(r.ID, r.start, r.host, r.prompt)
	if r.Resumes {
		p.line("The last %s of this turn was cut short. This finishes it.", r.Verb)
	}
	p.Notes(r.Notes)
}

// Problems prints the files that cannot be changed.
func (p Printer) Problems(r Revert) {
	p.items("These stay as they are:", r.Problems(), p.Most)
}

// Plan prints what is chosen, and what is left alone.
func (p Printer) Plan(r Revert) {
	possible := where(r.Items, func(it Item) bool { return it.Problem == "" })
	p.items("", where(possible, func(it Item) bool { return it.Chosen }), p.Most)
	left, title := where(possible, func(it Item) bool { return !it.Chosen }), "Left alone:"
	if slices.ContainsFunc(left, func(it Item) bool { return it.Apart != "" }) {
		title = "Left alone, unless you name them after -- or add --all:"
	}
	p.items(title, left, 10)
	p.Problems(r)
}

func (p Printer) items(title string, items []Item, most int) {
	if len(items) > 0 && title != "" {
		p.line("%s", title)
	}
	p.list(len(items), most, func(i int) {
		it, tone, label := items[i], Gain, items[i].Action
		switch {
		case it.Problem != "":
			tone, label = Warning, "cannot"
		case !it.Chosen:
			tone, label = Quiet, "keep"
		case it.Action == "remove":
			tone = Loss
		}
		remark := cmp.Or(it.Problem, it.Conflict, it.why())
		if remark != "" {
			remark = "  " + p.paint(Warning, "("+text.Line(remark)+")")
		}
		p.fact(tone, label, "%s%s", name(it.Path, it.Folder), remark)
	})
}

// Outcome prints what was done, and what is left to do in git.
func (p Printer) Outcome(r Revert) {
	switch files := text.Count(len(r.Changed()), "file"); {
	case len(r.Changed()) == 0:
		p.line("No file to change.")
	case !r.Applied:
		p.line("This would change %s.", files)
	case r.Verb == "undo":
		p.line("Undid the changes to %s. `pmode redo` takes that back.", files)
	default:
		p.line("Redid the changes to %s. `pmode undo` takes that back.", files)
	}
	if len(r.Commands) > 0 {
		p.line("pmode leaves .git alone. To bring back what changed there, run this in the project's root:")
	}
	for _, command := range r.Commands {
		p.line("  %s", text.Line(command))
	}
}
