package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/features"
	"github.com/hostconform/hostconform/steps/gate"
	"github.com/hostconform/hostconform/steps/gate/report"
	"github.com/hostconform/hostconform/steps/realhost"
	"github.com/hostconform/hostconform/steps/stage"
	"github.com/hostconform/hostconform/wording"
)

// realPatience allows for the real host's first turn, which loads much.
const realPatience = 30 * time.Second

type checkCommand struct {
	selectionFlags `group:"Selection"`

	Real      string        `group:"Running" placeholder:"BINARY" help:"Run on this OpenCode binary, offline, in place of the fake."`
	Wording   string        `group:"Running" placeholder:"FILE" help:"Expect the sentences of this file in place of the catalogue's."`
	Seed      uint64        `group:"Running" default:"1" placeholder:"N" help:"Seed of generated cases and faults (default 1)."`
	Timeout   time.Duration `group:"Running" placeholder:"DURATION" help:"How long a subject may be silent (default 10s, and 30s with --real)."`
	Jobs      int           `group:"Running" placeholder:"N" help:"Scenarios at a time, each with a subject process (default: twice the CPUs, at most 8)."`
	KeepGoing bool          `group:"Running" help:"Play every scenario, however often the subject dies or hangs."`

	Baseline      string       `group:"Reports" placeholder:"FILE" help:"Known failures. They still run, and a stale entry fails."`
	WriteBaseline optionalPath `group:"Reports" help:"Write this run's failures to the --baseline file, or to a file named here."`
	JSON          string       `group:"Reports" placeholder:"FILE" help:"Write counts and results as JSON. For any one report, - is stdout."`
	JUnit         string       `group:"Reports" name:"junit" placeholder:"FILE" help:"Write JUnit XML."`
	HTML          string       `group:"Reports" placeholder:"FILE" help:"Write a page with a timeline of each failure."`

	Command []string `arg:"" optional:"" name:"cmd" help:"After --, the subject's command. The default is the reference integration."`
}

func (c *checkCommand) Run(ctx context.Context, con console, line *kong.Context) error {
	if len(c.Command) == 0 && slices.Contains(line.Args, "--") {
		return errors.New("name the subject's command after --, or leave that out to check the reference")
	}
	if err := c.distinctFiles(); err != nil {
		return err
	}
	if c.Real == "" {
		return c.check(ctx, con)
	}
	return offline(ctx, con, func() error { return c.check(ctx, con) })
}

func (c *checkCommand) check(ctx context.Context, con console) error {
	stdout := con.stdout
	switch piped := slices.DeleteFunc([]string{c.JSON, c.JUnit, c.HTML}, func(path string) bool { return path != toStdout }); {
	case len(piped) > 1:
		return errors.New("only one report can go to stdout")
	case len(piped) == 1:
		con.stdout = con.stderr
	}
	spec, err := features.Load(c.Features...)
	if err != nil {
		return err
	}
	config, err := c.config(spec)
	if err != nil {
		return err
	}
	result, err := c.play(ctx, con, spec, config)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return errors.New(report.Margin(err.Error(), ""))
	}
	switch {
	case c.WriteBaseline.set:
		if err := c.writeBaseline(con, spec, config.Baseline, result); err != nil {
			return err
		}
	case config.Baseline != nil:
		result.Problems = append(result.Problems, config.Baseline.Stale(spec, result)...)
	}

	run := report.Run{Report: result, Rerun: c.rerun}
	// The files come first, since a reader that has left, such as head, ends this process.
	err = errors.Join(writeReport(stdout, c.JSON, run.JSON), writeReport(stdout, c.JUnit, run.JUnit), writeReport(stdout, c.HTML, run.HTML))
	run.Print(terminal(con.stdout))
	if err != nil {
		return err
	}
	if !result.Conforms() {
		return errNonconforming
	}
	return nil
}

// config reads every file that the flags name, so that a bad one is found before anything starts.
func (c *checkCommand) config(spec []*features.Requirement) (config gate.Config, err error) {
	if c.Jobs < 0 || c.Timeout < 0 {
		return config, errors.New("--jobs and --timeout cannot be negative")
	}
	config = gate.Config{
		Command: c.Command, Required: c.selection().Profiles, Seed: c.Seed, Jobs: c.Jobs, Patience: c.Timeout, KeepGoing: c.KeepGoing,
	}
	if c.Jobs == 0 {
		config.Jobs = min(2*runtime.NumCPU(), 8)
	}
	if config.Cases, err = c.selection().Cases(spec); err != nil {
		return config, err
	}
	if len(c.Command) == 0 {
		self, err := os.Executable()
		if err != nil {
			return config, err
		}
		config.Command = []string{self, "reference"}
	}
	if c.Wording != "" {
		if config.Overrides, err = wording.ReadFile(c.Wording); err != nil {
			return config, err
		}
	}
	config.Baseline, err = c.loadBaseline()
	return config, err
}

func (c *checkCommand) play(ctx context.Context, con console, spec []*features.Requirement, config gate.Config) (*gate.Report, error) {
	release := ""
	if c.Real != "" {
		host, err := realhost.Start(ctx, c.Real, realhost.Options{})
		if err != nil {
			return nil, err
		}
		defer host.Close()
		if err := c.aimAt(host, spec, &config); err != nil {
			return nil, err
		}
		release = host.BinaryVersion()
	}
	if isTerminal(con.stderr) {
		progress := &report.Progress{To: con.stderr, Total: len(config.Cases)}
		defer progress.Clear()
		config.Progress = progress.Show
	}
	result, err := gate.Run(ctx, config)
	if err == nil {
		result.Real = release
	}
	return result, err
}

// aimAt narrows a run to the one version that the real host is.
func (c *checkCommand) aimAt(host *realhost.Host, spec []*features.Requirement, config *gate.Config) (err error) {
	version := catalog.Nearest(host.Version())
	if len(c.As) > 0 && !slices.Equal(c.As, []string{version.Name}) {
		return fmt.Errorf("%s is version %s, so --as can only be %s", c.Real, host.BinaryVersion(), version.Name)
	}
	if c.Timeout == 0 {
		config.Patience = realPatience
	}
	access := stage.Access{Username: realhost.Username, Password: host.Password(), Directory: host.Directory()}
	config.RealStage = func() (*stage.Stage, error) { return stage.New(host, version, access), host.Reset() }
	selection := c.selection()
	selection.Versions = []string{version.Name}
	config.Cases, err = selection.Cases(spec)
	return err
}

// baselinePath is the file that is read, and with --write-baseline also written.
func (c *checkCommand) baselinePath() string {
	if c.WriteBaseline.path != "" {
		return c.WriteBaseline.path
	}
	return c.Baseline
}

func (c *checkCommand) loadBaseline() (*gate.Baseline, error) {
	switch path := c.baselinePath(); {
	case path == "" && c.WriteBaseline.set:
		return nil, errors.New("--write-baseline needs a file: add --baseline FILE")
	case c.Baseline != "" && filepath.Clean(c.Baseline) != filepath.Clean(path):
		return nil, errors.New("--baseline and --write-baseline name different files")
	case path == "":
		return nil, nil
	}
	baseline, err := gate.LoadBaseline(c.baselinePath())
	if c.WriteBaseline.set && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return baseline, err
}

// writeBaseline leaves the file as it is, and the run failed, if the run is no basis for one.
func (c *checkCommand) writeBaseline(con console, spec []*features.Requirement, old *gate.Baseline, result *gate.Report) error {
	baseline, err := old.Absorb(spec, result)
	if err != nil {
		result.Problems = append(result.Problems, "the baseline was not written: "+err.Error())
		return nil
	}
	if err := writeFile(c.baselinePath(), baseline.Write); err != nil {
		return err
	}
	fmt.Fprintf(con.stdout, "wrote %s\n\n", c.baselinePath())
	return nil
}
