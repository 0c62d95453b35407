package joinsteps

import (
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/hostconform/hostconform/steps"
	"github.com/hostconform/hostconform/steps/protocol"
)

// schemas holds the schema of each outcome that the steps read. The document is embedded, so a
// mistake in it is a broken build, and panics.
var schemas = sync.OnceValue(func() map[string]*jsonschema.Schema {
	const url = "urn:hostconform:join"
	compiler := jsonschema.NewCompiler()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(protocol.JoinSchema))
	if err == nil {
		err = compiler.AddResource(url, document)
	}
	if err != nil {
		panic(err)
	}
	compiled := map[string]*jsonschema.Schema{}
	for _, name := range []string{protocol.ToolJoin, protocol.ToolFetch, protocol.HookJoinRegister, protocol.HookJoinState} {
		compiled[name] = compiler.MustCompile(url + "#/$defs/" + name)
	}
	return compiled
})

// decode holds the outcome of a tool or hook to its schema, and reads it.
func decode(answer steps.Answer, name string, into any) error {
	var outcome any
	if err := answer.Decode(&outcome); err != nil {
		return err
	}
	if err := schemas()[name].Validate(outcome); err != nil {
		return steps.Mismatch("the outcome of "+name, "one that fits its schema", err)
	}
	return answer.Decode(into)
}
