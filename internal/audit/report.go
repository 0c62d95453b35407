package audit

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/steps/gate/report"
)

// maxCell bounds, in characters, each piece of a plugin's text in the report.
const maxCell = 240

// Report is the outcome of an audit.
type Report struct {
	Target, Runtime string
	Results         []Result
}

// Result is the outcome on one version.
type Result struct {
	Version catalog.Version
	// Played counts the scenes that were played to their end. It is 0 if the plugin did not load.
	Played  int
	Remarks []Remark
}

// Remark is a finding against the plugin, or a note that is not its fault. Its text is the plugin's.
type Remark struct {
	Kind    string `json:"kind"`
	Finding bool   `json:"finding"`
	Where   string `json:"where"`
	Message string `json:"message"`
	// At is the plugin's file and line, if known.
	At    string `json:"at"`
	Scene string `json:"-"`
}

// Conforms reports whether there is no finding on any version.
func (r Report) Conforms() bool {
	return !slices.ContainsFunc(r.Results, func(result Result) bool { return result.findings() > 0 })
}

// NeedsBun reports whether the plugin could not be loaded on some version, only for want of Bun.
func (r Report) NeedsBun() bool {
	return slices.ContainsFunc(r.Results, func(result Result) bool {
		return result.Played == 0 && slices.ContainsFunc(result.Remarks, func(remark Remark) bool { return remark.Kind == "needs-bun" })
	})
}

func (r Result) findings() (n int) {
	for _, remark := range r.Remarks {
		if remark.Finding {
			n++
		}
	}
	return n
}

// Write prints the findings, then the notes, then a line for each version.
func (r Report) Write(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s, run on %s\n", cell(r.Target), r.Runtime)
	r.table(out, "Findings", true)
	r.table(out, "Not the plugin's fault", false)
	fmt.Fprintln(out)
	for _, result := range r.Results {
		name, played := result.Version.Name, fmt.Sprintf("in %d scenes", result.Played)
		if result.Version.Evidence == catalog.Reported {
			name += " (reported)"
		}
		if result.Played == 0 {
			played = "but no scene was played to its end"
		}
		fmt.Fprintf(out, "%s:\t%s, %s\n", name, countOf(result.findings()), played)
	}
	return out.Flush()
}

func countOf(findings int) string {
	if findings == 1 {
		return "1 finding"
	}
	return strconv.Itoa(findings) + " findings"
}

// table prints a remark that several versions share as one row.
func (r Report) table(out io.Writer, title string, findings bool) {
	var rows []string
	versions := map[string][]string{}
	for _, result := range r.Results {
		for _, remark := range result.Remarks {
			if remark.Finding != findings {
				continue
			}
			row := remark.row()
			if versions[row] == nil {
				rows = append(rows, row)
			}
			versions[row] = append(versions[row], result.Version.Name)
		}
	}
	if len(rows) > 0 {
		fmt.Fprintf(out, "\n%s\nVERSION\tKIND\tWHERE\tFIRST SEEN IN\tWHAT\n", title)
	}
	for _, row := range rows {
		fmt.Fprintf(out, "%s\t%s\n", strings.Join(versions[row], ","), row)
	}
}

func (r Remark) row() string {
	what := cell(r.Message)
	if r.At != "" {
		what += " (" + cell(shortPath(r.At)) + ")"
	}
	return strings.Join([]string{cell(r.Kind), cell(r.Where), cell(r.Scene), what}, "\t")
}

// shortPath starts a path at its package or at the working directory, where it can.
func shortPath(path string) string {
	if _, inPackage, ok := strings.Cut(filepath.ToSlash(path), "/node_modules/"); ok {
		return inPackage
	}
	here, _ := os.Getwd() // without it, the path stays whole
	if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}

// cell keeps a plugin's text to one bounded line that a terminal shows as text.
func cell(text string) string {
	if runes := []rune(text); len(runes) > maxCell {
		text = string(runes[:maxCell]) + "…"
	}
	return strings.Join(strings.Fields(report.Visible(text)), " ")
}
