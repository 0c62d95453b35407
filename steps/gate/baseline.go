package gate

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/fakehost/script"
	"github.com/hostconform/hostconform/features"
)

const baselineVersion = 1

// Baseline lists known failures. They still run, and do not fail the gate. Nil is an empty one.
type Baseline struct {
	Version  int             `json:"version" yaml:"version"`
	Failures []BaselineEntry `json:"failures" yaml:"failures"`
}

// BaselineEntry says that every case it covers fails. It names a scenario and not its number, which
// changes when another is added before it.
type BaselineEntry struct {
	ID string `json:"id" yaml:"id"`
	// Scenario is empty for all of the requirement's scenarios, as Versions is for all versions.
	Scenario string   `json:"scenario" yaml:"scenario,omitempty"`
	Versions []string `json:"versions" yaml:"versions,omitempty,flow"`
	// Note is the team's own, and survives a rewrite.
	Note string `json:"note" yaml:"note,omitempty"`
}

// LoadBaseline reads a baseline in YAML or JSON. An error names the file.
func LoadBaseline(path string) (*Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	baseline := &Baseline{}
	if err := script.Decode(path, data, baseline); err != nil {
		return nil, err
	}
	if baseline.Version != baselineVersion {
		return nil, fmt.Errorf("%s: a baseline needs the line \"version: %d\"", path, baselineVersion)
	}
	if i := slices.IndexFunc(baseline.Failures, func(e BaselineEntry) bool { return e.ID == "" }); i >= 0 {
		return nil, fmt.Errorf("%s: entry %d has no id", path, i+1)
	}
	return baseline, nil
}

// Write writes the baseline as YAML.
func (b *Baseline) Write(w io.Writer) error {
	data, err := yaml.Dump(b, yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	if err == nil {
		_, err = fmt.Fprintf(w, "# Known failures. `fakehost check --write-baseline` rewrites this file, and keeps each entry's note.\n%s", data)
	}
	return err
}

func (e BaselineEntry) covers(c Case) bool {
	return e.ID == c.Scenario.Requirement.ID && (e.Scenario == "" || e.Scenario == c.Scenario.Name) &&
		(len(e.Versions) == 0 || slices.Contains(e.Versions, c.Version.Name))
}

func (e BaselineEntry) String() string {
	if e.Scenario == "" {
		return e.ID
	}
	return fmt.Sprintf("%s %q", e.ID, e.Scenario)
}

func (b *Baseline) entryFor(c Case) (BaselineEntry, bool) {
	if b != nil {
		if i := slices.IndexFunc(b.Failures, func(e BaselineEntry) bool { return e.covers(c) }); i >= 0 {
			return b.Failures[i], true
		}
	}
	return BaselineEntry{}, false
}

func (b *Baseline) covers(c Case) bool {
	_, covered := b.entryFor(c)
	return covered
}

// Stale describes each entry that is no longer true: it matches nothing in the specification, or a
// case of it passed or is unsupported. An entry outside the run's selection is left alone.
func (b *Baseline) Stale(spec []*features.Requirement, report *Report) []string {
	var stale []string
	all := everyCase(spec)
	for _, entry := range b.Failures {
		matched := slices.DeleteFunc(slices.Clone(all), func(c Case) bool { return !entry.covers(c) })
		if len(matched) == 0 {
			stale = append(stale, fmt.Sprintf("the baseline entry %s matches nothing", entry))
			continue
		}
		for _, version := range entry.Versions {
			if !slices.ContainsFunc(matched, func(c Case) bool { return c.Version.Name == version }) {
				stale = append(stale, fmt.Sprintf("the baseline entry %s matches nothing on %s", entry, version))
			}
		}
		for _, change := range []struct {
			status Status
			says   string
		}{{Passed, "now passes"}, {Unsupported, "is of a profile that the subject does not declare"}} {
			var versions []string
			for _, result := range report.Where(func(r Result) bool { return r.Status == change.status && entry.covers(r.Case) }) {
				versions = append(versions, result.Version.Name)
			}
			if len(versions) > 0 {
				stale = append(stale, fmt.Sprintf("the baseline entry %s %s (%s)", entry, change.says, strings.Join(slices.Compact(versions), ", ")))
			}
		}
	}
	return stale
}

// Absorb turns the report's failures into known ones, and returns the baseline that lists them. For
// a case that the run did not judge, what b says stands. A run with a failure that is not the
// subject's answer to a scenario gives no baseline.
func (b *Baseline) Absorb(spec []*features.Requirement, report *Report) (*Baseline, error) {
	if len(report.Problems) > 0 {
		return nil, errors.New("the run is incomplete")
	}
	fails := map[Case]bool{}
	for _, result := range report.Results {
		if result.inexcusable != "" {
			return nil, fmt.Errorf("%s %s", result.Scenario.Ref(), result.inexcusable)
		}
		if result.Status != NotApplicable {
			fails[result.Case] = result.excusable()
		}
	}
	next := &Baseline{Version: baselineVersion, Failures: []BaselineEntry{}}
	for _, c := range everyCase(spec) {
		old, listed := b.entryFor(c)
		if failed, judged := fails[c]; failed || !judged && listed {
			next.add(c, old.Note)
		}
	}
	for i, result := range report.Results {
		if result.Status == Failed {
			report.Results[i].Status = Known
		}
	}
	return next, nil
}

// add lists a case, in the last entry if only the version differs.
func (b *Baseline) add(c Case, note string) {
	id, last := c.Scenario.Requirement.ID, len(b.Failures)-1
	if last < 0 || b.Failures[last].ID != id || b.Failures[last].Scenario != c.Scenario.Name || b.Failures[last].Note != note {
		b.Failures, last = append(b.Failures, BaselineEntry{ID: id, Scenario: c.Scenario.Name, Note: note}), last+1
	}
	b.Failures[last].Versions = append(b.Failures[last].Versions, c.Version.Name)
}

// everyCase lists the specification's cases, scenario by scenario.
func everyCase(spec []*features.Requirement) []Case {
	var cases []Case
	for _, scenario := range features.Scenarios(spec) {
		for _, version := range catalog.Versions() {
			if scenario.RunsAs(version) {
				cases = append(cases, Case{scenario, version})
			}
		}
	}
	return cases
}
