package control_test

import (
	"testing"
	"testing/synctest"

	"github.com/hostconform/hostconform/fakehost"
)

const settled = "GET sessions/ses_a/settled?timeout=1s"

func onEachGeneration(t *testing.T, test func(*testing.T, remote)) {
	for _, version := range []string{"2.2.5", "1.19.5"} {
		t.Run(version, func(t *testing.T) { withRemote(t, test, fakehost.As(version)) })
	}
}

func TestSettledOutwaitsARunThatLooksIdle(t *testing.T) {
	for _, quirk := range []string{"late-busy", "idle-before-error"} {
		t.Run(quirk, func(t *testing.T) {
			onEachGeneration(t, func(_ *testing.T, r remote) {
				r.expect("PUT quirks ["+quirk+"]", 204)
				r.expect("POST sessions/ses_a/fail {status: 401, message: no key}", 204)
				r.expect(settled, 408, "has not settled")
				r.expect("GET settled?timeout=1s", 408, "has not settled")

				go r.expect(settled, 200, `{"outcome":"failed","error":"no key","messageID":"msg_`)
				go r.expect("GET settled?timeout=1s", 204)
				synctest.Wait()
				r.expect("POST clock/advance {by: 1s}", 200)
				synctest.Wait()
			})
		})
	}
}

func TestSettledSaysHowTheLastRunEnded(t *testing.T) {
	onEachGeneration(t, func(_ *testing.T, r remote) {
		r.expect("GET sessions/ses_none/settled", 404, "ses_none")
		r.expect(settled, 200, "{}")

		r.expect("POST sessions/ses_a/reply {text: done}", 204)
		r.expect(settled, 200, `{"outcome":"succeeded","messageID"`)

		r.expect("POST sessions/ses_a/play [{say: half, hold: h}]", 204)
		r.expect("POST sessions/ses_a/interrupt", 200)
		r.expect(settled, 200, `{"outcome":"interrupted","messageID"`)

		r.expect("POST sessions/ses_a/play [{say: half, hold: h}]", 204)
		r.expect("POST restart", 204)
		r.expect(settled, 200, `{"outcome":"forgotten","messageID"`)

		r.expect("POST sessions/ses_a/reply {text: done}", 204)
		r.expect("PUT quirks [lingering-busy]", 204)
		r.expect("POST sessions/ses_a/reply {text: whole}", 204)
		r.expect("POST restart", 204)
		r.expect(settled, 200, `{"outcome":"forgotten","messageID"`)
	})
}
