package main

import (
	"cmp"
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/catalog"
)

type routesCommand struct {
	As string `placeholder:"VERSION" help:"The host version. The default is the newest."`
}

func (c routesCommand) Run(_ context.Context, con console) error {
	routes, err := fakehost.Routes(cmp.Or(c.As, catalog.Newest))
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(con.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MODELLED\tOPERATION\tROUTE")
	for _, route := range routes {
		modelled := "no"
		if route.Modelled {
			modelled = "yes"
		}
		fmt.Fprintf(table, "%s\t%s\t%s %s\n", modelled, route.Op, route.Method, route.Path)
	}
	return table.Flush()
}
