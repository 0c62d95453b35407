package observersteps

import (
	"slices"

	"github.com/hostconform/hostconform/steps"
	"github.com/hostconform/hostconform/steps/protocol"
	"github.com/hostconform/hostconform/wording"
)

func wordingSteps() []step {
	return []step{
		{`the subject has observers`, "Makes the scenario not applicable to a subject without the profile observer.", func(w *steps.World) error {
			if !slices.Contains(w.Subject.Hello.Profiles, "observer") {
				return steps.NotApplicable("the subject has no observers")
			}
			return nil
		}},
		{`the postamble, the framing prompt and the fresh-start note are the catalogue's`, "Compares them with the entries in the scenario's language.", judgePrompts},
		{`the answer is the observer's sentence {string}`, "Compares the last answer's text with the entry of that key, said of the implementer.", func(w *steps.World, key string) error {
			words, err := catalogue(w)
			if err != nil {
				return err
			}
			return steps.Equal(key, wording.Fill(words.Sentence(key), "agent", "implementer"), w.Last.Text)
		}},
	}
}

func catalogue(w *steps.World) (*wording.Catalogue, error) {
	language := w.Setup.Wording.Language
	return wording.New(language, w.Overrides[language])
}

func judgePrompts(w *steps.World) error {
	words, err := catalogue(w)
	if err != nil {
		return err
	}
	closing, err := postamble(w)
	if err != nil {
		return err
	}
	if err := steps.Equal("the postamble", words.Say("observer.postamble"), closing); err != nil {
		return err
	}
	fresh, err := render(w, protocol.HookObserverFraming, protocol.FramingArgs{Agent: "tester", Label: "run-7", Fresh: true})
	if err != nil {
		return err
	}
	framing := words.Say("observer.framing", "agent", "tester", "envelope", "tester-activity", "target", "run-7")
	return steps.Equal("the framing prompt of a restart", framing+"\n\n"+words.Say("observer.fresh-start"), fresh)
}
