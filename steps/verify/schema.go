package verify

import (
	"errors"
	"fmt"
	"mime"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/steps/trace"
)

// documentURL only names the document. Nothing is loaded from anywhere.
const documentURL = "openapi:///document"

// schema is a real host's OpenAPI document.
type schema struct {
	version  string
	document map[string]any
	compiler *jsonschema.Compiler
}

func newSchema(version string, document map[string]any) (*schema, error) {
	if document["paths"] == nil {
		return nil, errors.New("the host's OpenAPI document has no paths")
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	return &schema{version, document, compiler}, compiler.AddResource(documentURL, document)
}

// breaches validates the answers on the version's routes, and counts them. A breach names the route,
// the status and the field but no value, so the same breach by two hosts reads the same.
func (s *schema) breaches(exchanges []trace.Exchange) (checked int, breaches []string) {
	for _, e := range exchanges {
		path, _, _ := strings.Cut(e.Path, "?")
		route, _, known := catalog.Resolve(s.version, e.Method, path)
		if !known || route.Method != e.Method { // the document does not describe HEAD
			continue
		}
		checked++
		if problem := s.problem(route, e); problem != "" {
			breaches = append(breaches, fmt.Sprintf("%s %s %d: %s", e.Method, route.Path, e.Status, problem))
		}
	}
	return checked, breaches
}

func (s *schema) problem(route catalog.Route, e trace.Exchange) string {
	keys := []string{"paths", route.Path, strings.ToLower(e.Method), "responses", strconv.Itoa(e.Status)}
	response, listed := trace.At(s.document, keys...).(map[string]any)
	mediaType, _, _ := mime.ParseMediaType(e.Headers["Content-Type"]) // None is not listed either.
	switch {
	case !listed:
		return "the status is not listed"
	case response["content"] == nil && e.Answer == nil:
		return ""
	case trace.At(response, "content", mediaType, "schema") == nil:
		return fmt.Sprintf("a body of type %q is not listed", mediaType)
	}
	location := documentURL + "#"
	for _, key := range append(keys, "content", mediaType, "schema") {
		location += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
	}
	compiled, err := s.compiler.Compile(location)
	if err != nil {
		return "the schema does not compile: " + err.Error()
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(e.Answer)); ok {
		fields := offendingFields(invalid)
		slices.Sort(fields)
		return "the schema rejects " + strings.Join(slices.Compact(fields), ", ")
	}
	return ""
}

func offendingFields(invalid *jsonschema.ValidationError) (fields []string) {
	if len(invalid.Causes) == 0 {
		field := "body"
		for _, key := range invalid.InstanceLocation {
			if _, err := strconv.Atoi(key); err == nil {
				field += "[]"
			} else {
				field += "." + key
			}
		}
		return []string{field}
	}
	for _, cause := range invalid.Causes {
		fields = append(fields, offendingFields(cause)...)
	}
	return fields
}
