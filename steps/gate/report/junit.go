package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hostconform/hostconform/steps/gate"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Time   string        `xml:"time,attr"`
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr,omitempty"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each profile and version. A known failure counts as skipped. A problem
// that no failed case shows is a failed case of its own, so a red run never looks green.
func (r Run) JUnit(w io.Writer) error {
	out := junitReport{Name: r.title(), Time: fmt.Sprintf("%.3f", r.Took.Seconds())}
	for _, result := range r.Results {
		out.add(r.junitCase(result))
	}
	for _, problem := range r.Problems {
		if !slices.ContainsFunc(r.Results, func(result gate.Result) bool { return result.Reason == problem }) {
			out.add(junitCase{Name: oneLine(problem), Class: "gate", Failure: &junitMessage{Message: oneLine(problem)}})
		}
	}
	text, err := xml.MarshalIndent(out, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (r Run) junitCase(result gate.Result) junitCase {
	s := result.Scenario
	c := junitCase{
		Name: oneLine(s.Requirement.ID + " " + s.Name), Class: s.Profile + " on " + result.Version.Name,
		File: oneLine(s.Requirement.File), Line: s.Line, Time: fmt.Sprintf("%.3f", result.Took.Seconds()),
	}
	message := &junitMessage{Message: oneLine(result.Reason)}
	if result.Failure != nil {
		var block strings.Builder
		(&failure{result, []string{result.Version.Name}, r.Rerun(result.Case)}).print(Terminal{Writer: &block})
		message = &junitMessage{shorten(oneLine(result.Failure.What), lineWidth), block.String()}
	}
	switch result.Status {
	case gate.Passed:
	case gate.Failed:
		c.Failure = message
	default:
		message.Message = string(result.Status) + ": " + message.Message
		c.Skipped = message
	}
	return c
}

func (j *junitReport) add(c junitCase) {
	i := slices.IndexFunc(j.Suites, func(suite *junitSuite) bool { return suite.Name == c.Class })
	if i < 0 {
		j.Suites, i = append(j.Suites, &junitSuite{Name: c.Class}), len(j.Suites)
	}
	j.Suites[i].Cases = append(j.Suites[i].Cases, c)
	for _, counts := range []*junitCounts{&j.junitCounts, &j.Suites[i].junitCounts} {
		counts.Tests++
		if c.Failure != nil {
			counts.Failures++
		}
		if c.Skipped != nil {
			counts.Skipped++
		}
	}
}
