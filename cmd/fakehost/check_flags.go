package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hostconform/hostconform/steps/gate"
)

// selectionFlags choose scenarios, alike for check and spec.
type selectionFlags struct {
	Profile  []string `placeholder:"NAME" help:"Only these profiles. For check, a subject that lacks one fails."`
	As       []string `placeholder:"VERSION" help:"Only these host versions (default: all)."`
	ID       []string `placeholder:"ID" help:"Only these requirements (STOP-2), families (STOP) or scenarios (STOP-2/1)."`
	Tag      []string `placeholder:"TAG" help:"Only scenarios with one of these tags."`
	NotTag   []string `placeholder:"TAG" help:"No scenario with one of these tags."`
	Features []string `placeholder:"DIR" sep:"none" help:"Add the .feature files below a folder, or one file."`
}

func (f selectionFlags) selection() gate.Selection {
	selection := gate.Selection{Profiles: trimmed(f.Profile), IDs: trimmed(f.ID), Tags: trimmed(f.Tag), NotTags: trimmed(f.NotTag)}
	if len(f.As) > 0 {
		selection.Versions = versionsOf(trimmed(f.As))
	}
	return selection
}

// trimmed lets a list be typed as "a, b".
func trimmed(items []string) []string {
	var out []string
	for _, item := range items {
		out = append(out, strings.TrimSpace(item))
	}
	return out
}

// optionalPath is a flag that may be followed by a file's name.
type optionalPath struct {
	set  bool
	path string
}

func (*optionalPath) IsBool() bool { return true }

func (o *optionalPath) Decode(ctx *kong.DecodeContext) error {
	o.set = true
	if next := ctx.Scan.Peek(); next.IsValue() {
		o.path = ctx.Scan.Pop().String()
	}
	return nil
}

// distinctFiles refuses a file that two flags name, since writing one would destroy the other.
func (c *checkCommand) distinctFiles() error {
	flags := map[string]string{}
	for _, file := range []struct{ flag, path string }{
		{"wording", c.Wording}, {"baseline", c.baselinePath()}, {"json", c.JSON}, {"junit", c.JUnit}, {"html", c.HTML},
	} {
		if file.path == "" || file.path == toStdout {
			continue
		}
		path, err := filepath.Abs(file.path)
		if err != nil {
			return err
		}
		if first, taken := flags[path]; taken {
			return fmt.Errorf("--%s and --%s name the same file", first, file.flag)
		}
		flags[path] = file.flag
	}
	return nil
}

// rerun is the command that plays one case as this run did.
func (c *checkCommand) rerun(one gate.Case) string {
	words := []string{"check", "--id", one.Scenario.Ref(), "--as", one.Version.Name, "--seed", fmt.Sprint(c.Seed)}
	for _, dir := range c.Features {
		words = append(words, "--features", dir)
	}
	if c.Real != "" {
		words = append(words, "--real", c.Real)
	}
	if c.Wording != "" {
		words = append(words, "--wording", c.Wording)
	}
	if c.Timeout != 0 {
		words = append(words, "--timeout", c.Timeout.String())
	}
	if len(c.Command) > 0 {
		words = append(append(words, "--"), c.Command...)
	}
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return invocation() + " " + strings.Join(words, " ")
}

// invocation is how the user called this program. A binary that `go run` built is not there to call.
func invocation() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/fakehost"
	}
	return shellQuote(os.Args[0])
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// shellQuote makes text one word for a POSIX shell.
func shellQuote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
