package steps

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cucumber/godog"
	messages "github.com/cucumber/messages/go/v34"
)

// Vocabulary is a table of steps.
type Vocabulary struct {
	Name  string
	Steps []Step
}

// Step gives a sentence its meaning.
type Step struct {
	// Pattern is a regular expression for the whole sentence, with these placeholders:
	//
	//	{string}    text in double quotes, with Go's escapes
	//	{word}      text without a space
	//	{text}      any text
	//	{int}       a whole number
	//	{duration}  as in 1s or 250ms
	Pattern string
	// Doc says in a sentence what the step does or judges.
	Doc string
	// Run is a func(*World, …) error with a parameter for each placeholder or group (string, int or
	// time.Duration), and then a *godog.DocString or a *godog.Table if the step takes one. In every
	// argument {{name}} has become the id of the session of that name.
	Run any
}

var placeholders = strings.NewReplacer(
	"{string}", `(?P<string>"(?:[^"\\]|\\.)*")`,
	"{word}", `(\S+)`,
	"{text}", `((?s:.*))`,
	"{int}", `(-?\d+)`,
	"{duration}", `((?:\d+(?:\.\d+)?(?:ms|s|m|h))+)`,
)

// Glue is vocabularies that are ready to play. It is safe for concurrent use.
type Glue struct{ definitions []definition }

type definition struct {
	pattern *regexp.Regexp
	run     reflect.Value
}

// Compile checks the vocabularies' patterns and functions.
func Compile(vocabularies ...Vocabulary) (*Glue, error) {
	glue := &Glue{}
	for _, vocabulary := range vocabularies {
		for _, step := range vocabulary.Steps {
			pattern, err := regexp.Compile("^(?:" + placeholders.Replace(step.Pattern) + ")$")
			if err != nil {
				return nil, fmt.Errorf("the step %q: %w", step.Pattern, err)
			}
			run := reflect.ValueOf(step.Run)
			if !fits(run, pattern.NumSubexp()) {
				return nil, fmt.Errorf("the step %q needs a func(*World, …) error that takes its %d arguments", step.Pattern, pattern.NumSubexp())
			}
			glue.definitions = append(glue.definitions, definition{pattern, run})
		}
	}
	return glue, nil
}

func fits(run reflect.Value, groups int) bool {
	if run.Kind() != reflect.Func {
		return false
	}
	t := run.Type()
	return (t.NumIn() == groups+1 || t.NumIn() == groups+2) && t.In(0) == reflect.TypeFor[*World]() &&
		t.NumOut() == 1 && t.Out(0) == reflect.TypeFor[error]()
}

// Matches counts the steps that a sentence fits. Only a sentence that fits exactly one can pass.
func (g *Glue) Matches(sentence string) int {
	count := 0
	for _, d := range g.definitions {
		if d.pattern.MatchString(sentence) {
			count++
		}
	}
	return count
}

// bind returns the function as godog calls it: without the World, and with a duration as text.
func (d definition) bind(w *World) any {
	own := d.run.Type()
	var params []reflect.Type
	for i := 1; i < own.NumIn(); i++ {
		param := own.In(i)
		if param == reflect.TypeFor[time.Duration]() {
			param = reflect.TypeFor[string]()
		}
		params = append(params, param)
	}
	signature := reflect.FuncOf(params, []reflect.Type{own.Out(0)}, false)
	return reflect.MakeFunc(signature, func(given []reflect.Value) []reflect.Value {
		args := []reflect.Value{reflect.ValueOf(w)}
		for i, arg := range given {
			quoted := i < d.pattern.NumSubexp() && d.pattern.SubexpNames()[i+1] == "string"
			value, err := w.argument(arg.Interface(), own.In(i+1), quoted)
			if err != nil {
				return []reflect.Value{reflect.ValueOf(&err).Elem()}
			}
			args = append(args, reflect.ValueOf(value))
		}
		return d.run.Call(args)
	}).Interface()
}

// argument prepares one argument. Doc strings and tables are copied, since scenarios share them.
func (w *World) argument(given any, want reflect.Type, quoted bool) (any, error) {
	switch given := given.(type) {
	case string:
		if want == reflect.TypeFor[time.Duration]() {
			return time.ParseDuration(given)
		}
		if !quoted || given == "" {
			return w.expandKnown(given)
		}
		// An outline's cell may have put a real line break between the quotes.
		text, err := strconv.Unquote(strings.ReplaceAll(given, "\n", `\n`))
		if err != nil {
			return nil, fmt.Errorf("%s has a backslash that begins no escape", given)
		}
		return w.expandKnown(text)
	case *godog.DocString:
		content, err := w.expandKnown(given.Content)
		return &godog.DocString{MediaType: given.MediaType, Content: content}, err
	case *godog.Table:
		table := &godog.Table{}
		for _, row := range given.Rows {
			expanded := &messages.PickleTableRow{}
			for _, cell := range row.Cells {
				value, err := w.expandKnown(cell.Value)
				if err != nil {
					return nil, err
				}
				expanded.Cells = append(expanded.Cells, &messages.PickleTableCell{Value: value})
			}
			table.Rows = append(table.Rows, expanded)
		}
		return table, nil
	}
	return given, nil
}
