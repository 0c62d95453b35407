package subject

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/sebdah/goldie/v2"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/impl/observer"
	"github.com/hostconform/hostconform/steps/protocol"
	"github.com/hostconform/hostconform/wording"
)

func TestObserverGoldenFiles(t *testing.T) {
	const dir = "../../golden/observer"
	check := func(input, language, name string) {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(dir, input+".json"))
			require.NoError(t, err)
			var request protocol.Hook
			require.NoError(t, json.Unmarshal(data, &request))
			words, err := wording.New(language, nil)
			require.NoError(t, err)

			s := &scenario{hooks: map[string]func(json.RawMessage) (answer, error){}}
			mountRendering(s, observer.Prompts{Wording: words})
			got, err := s.hooks[request.Name](request.Args)
			require.NoError(t, err)
			goldie.New(t, goldie.WithFixtureDir(dir)).Assert(t, name, []byte(got.Text))
		})
	}
	for _, language := range wording.Languages() {
		for _, input := range []string{"delivery", "framing"} {
			check(input, language, input+"."+language)
		}
	}
	for _, input := range []string{"cjk", "crlf", "cut", "hostile", "report"} {
		check(input, wording.DefaultLanguage, input)
	}
}
