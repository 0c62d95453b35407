package main

import (
	"context"

	"github.com/hostconform/hostconform/impl/subject"
	"github.com/hostconform/hostconform/wording"
)

type referenceCommand struct {
	Wording string `help:"Replace sentences with those of this file." placeholder:"FILE"`
}

func (c *referenceCommand) Run(ctx context.Context, con console) (err error) {
	var overrides wording.Overrides
	if c.Wording != "" {
		if overrides, err = wording.ReadFile(c.Wording); err != nil {
			return err
		}
	}
	return subject.Serve(ctx, con.stdin, con.stdout, overrides)
}
