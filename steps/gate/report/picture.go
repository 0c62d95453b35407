package report

import (
	"fmt"
	"strings"

	"github.com/hostconform/hostconform/steps"
)

// A picture's measures. Across they are percentages, so that it fits any width, and down they are
// pixels.
const (
	runnerX, subjectX, hostX, eventsX = 5, 35, 65, 95

	headHeight = 34
	rowHeight  = 30
	maxRows    = 80
	maxLabel   = 72 // characters
)

// picture is a timeline drawn as a sequence diagram, with time running down.
type picture struct {
	Height    int
	Lifelines []lifeline
	Strokes   []stroke
}

type lifeline struct {
	Name string
	X    int
}

// stroke is one row: an arrow between lifelines or, if From is To, a step's heading.
type stroke struct {
	Class       string
	From, To, Y int
	LabelX      int
	Label, Tip  string
}

func drawTimeline(timeline []steps.Moment) picture {
	rows := mergeEvents(timeline)
	if extra := len(rows) - maxRows; extra > 0 {
		rows = append([]steps.Moment{{Lane: steps.LaneStep, Label: fmt.Sprintf("… %d earlier rows", extra)}}, rows[extra:]...)
	}
	ends := map[string][2]int{
		steps.LaneRunner: {runnerX, subjectX}, steps.LaneSubject: {subjectX, runnerX},
		steps.LaneHost: {subjectX, hostX}, steps.LaneEvent: {hostX, eventsX},
	}
	p := picture{
		Height:    headHeight + rowHeight*len(rows) + rowHeight/2,
		Lifelines: []lifeline{{"runner", runnerX}, {"subject", subjectX}, {"host", hostX}, {"events", eventsX}},
	}
	for i, row := range rows {
		from, to := ends[row.Lane][0], ends[row.Lane][1]
		s := stroke{
			Class: row.Lane, From: from, To: to, LabelX: min(from, to) + 1, Y: headHeight + rowHeight*(i+1),
			Label: shorten(oneLine(row.Label), maxLabel), Tip: Visible(strings.TrimSpace(row.Label + "\n" + row.Detail)),
		}
		if row.Lane == steps.LaneEvent {
			s.LabelX = eventsX - 1 // its label ends there, and so has room to the left
		}
		if row.Trouble {
			s.Class += " trouble"
		}
		p.Strokes = append(p.Strokes, s)
	}
	return p
}

// mergeEvents makes one row of each run of events about a session, named after its last.
func mergeEvents(timeline []steps.Moment) []steps.Moment {
	var rows []steps.Moment
	var run []string
	for i, moment := range timeline {
		if moment.Lane != steps.LaneEvent {
			rows = append(rows, moment)
			continue
		}
		run = append(run, moment.Label)
		if i+1 < len(timeline) && timeline[i+1].Lane == steps.LaneEvent && timeline[i+1].Detail == moment.Detail {
			continue
		}
		label := shorten(moment.Detail, 24) + ": " + moment.Label
		if len(run) > 1 {
			label += fmt.Sprintf(" (last of %d)", len(run))
		}
		rows, run = append(rows, steps.Moment{Lane: steps.LaneEvent, Label: label, Detail: shorten(strings.Join(run, "\n"), 1000)}), nil
	}
	return rows
}
