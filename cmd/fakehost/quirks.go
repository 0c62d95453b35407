package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hostconform/hostconform/fakehost/catalog"
)

type quirksCommand struct {
	JSON bool `help:"Print the catalogue as JSON."`
}

func (c quirksCommand) Run(_ context.Context, con console) error {
	if c.JSON {
		return json.NewEncoder(con.stdout).Encode(catalog.Quirks())
	}
	for _, q := range catalog.Quirks() {
		fmt.Fprintf(con.stdout, "%s\n  %s\n  versions: %s\n  source:   %s\n\n", q.Name, q.Description, versionList(q.Versions), q.Source)
	}
	fmt.Fprintln(con.stdout, "* is a reported version: its binary cannot be had, so its shapes come from a plugin's notes.")
	fmt.Fprintln(con.stdout, "Switch a quirk on with --quirk NAME, or with `quirks: [NAME]` in a script.")
	return nil
}

// versionList joins the names of versions, and marks those that are only reported.
func versionList(names []string) string {
	marked := make([]string, len(names))
	for i, name := range names {
		marked[i] = name
		if v, _ := catalog.LookupVersion(name); v.Evidence == catalog.Reported {
			marked[i] += "*"
		}
	}
	return strings.Join(marked, ", ")
}
