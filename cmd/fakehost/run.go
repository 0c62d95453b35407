package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/internal/hazard"
	"github.com/hostconform/hostconform/internal/trial"
)

type runCommand struct {
	As      []string      `placeholder:"VERSION" help:"The host versions to run on, or all. The default is the newest."`
	Script  string        `placeholder:"FILE" help:"A script, in YAML or JSON."`
	Quirk   []string      `placeholder:"NAME[,NAME]" sep:"none" help:"One run with these quirks on. Repeat it for more runs; all is one run for each quirk, and none a run with no quirk."`
	Allow   []string      `placeholder:"ID" help:"Hazards that do not fail the run."`
	Seed    uint64        `placeholder:"N" help:"The seed of ids and of faults with a probability."`
	Timeout time.Duration `default:"10m" help:"How long one run may take, since a quirk can make a test wait for ever."`
	Command []string      `arg:"" passthrough:"partial" help:"The test command, after --."`
}

func (runCommand) Help() string {
	help := "Each run has a fresh fake at $FAKEHOST_URL. $FAKEHOST_VERSION and $FAKEHOST_QUIRKS say which it is. " +
		"A failing command or a hazard in the fake's journal exits 1. The hazards:\n\n"
	for _, h := range hazard.All() {
		help += "    " + h.ID + ": " + h.Summary + "\n"
	}
	return help
}

func (c runCommand) Run(ctx context.Context, con console) error {
	if c.Timeout <= 0 {
		return errors.New("--timeout must be positive")
	}
	s, err := loadScript(c.Script)
	if err != nil {
		return err
	}
	plan := trial.Plan{
		Command: c.Command, Versions: versionsOf(c.As), Quirks: c.quirkSets(), Script: s, Seed: c.Seed,
		Allow: c.Allow, Timeout: c.Timeout, Stdout: con.stdout, Stderr: con.stderr,
	}
	if plan.Command[0] == "--" {
		plan.Command = plan.Command[1:]
	}
	if len(plan.Command) == 0 {
		return errors.New("name the test command after --")
	}
	passed, err := plan.Run(ctx)
	if err == nil && !passed {
		return errNonconforming
	}
	return err
}

// versionsOf reads an --as flag whose default is the newest version.
func versionsOf(as []string) []string {
	switch {
	case len(as) == 0:
		return []string{catalog.Newest}
	case slices.Contains(as, "all"):
		return catalog.VersionNames()
	}
	return as
}

func (c runCommand) quirkSets() (sets [][]string) {
	if len(c.Quirk) == 0 {
		return [][]string{nil}
	}
	for _, names := range c.Quirk {
		switch names {
		case "none":
			sets = append(sets, nil)
		case "all":
			for _, q := range catalog.Quirks() {
				sets = append(sets, []string{q.Name})
			}
		default:
			sets = append(sets, strings.Split(names, ","))
		}
	}
	return sets
}
