@host @fake @reported
Feature: Quirks of answers
  Shapes that one plugin met, and that prove less than a client expects. Each scenario fails with
  its quirk off.

  Background:
    Given the client has the session "lead"

  @QUIRK-14
  Rule: nested-errors: an error's message comes in one of three wrappers
    A client that prints the wrong one shows [object Object].

    Scenario: The same error three times
      Given the host has the quirk "nested-errors"
      When the client reads "ses_unknown"
      Then the host answers 404 with {name: "…NotFoundError", data: {message: "Session not found…", ref: "err_…"}}
      When the client reads "ses_unknown"
      Then the host answers 404 with {error: {message: "Session not found…"}}
      When the client reads "ses_unknown"
      Then the host answers 404 with "Session not found…"

  @QUIRK-15
  Rule: interrupt-without-verdict: the answer to an interrupt has no boolean
    The session may or may not have been stopped.

    Scenario: A running session
      Given the host has the quirk "interrupt-without-verdict"
      And the model answers "review it" with {say: Half, hold: midway}
      And the client prompts "lead" "review it"
      When the client interrupts "lead"
      Then the host answers 200 with {interrupted: null}
      And "lead" looks idle

  @QUIRK-16 @v2
  Rule: prompt-without-id: the answer to a steer names no inbox item
    The client can neither follow nor withdraw what it sent.

    Scenario: A parked steer
      Given the host has the quirk "prompt-without-id"
      When the client prompts "lead" "parked" with {delivery: steer, resume: false}
      Then the result is {id: null, payload: {text: parked}}
      When the client reads the inbox of "lead"
      Then the result lists "parked"

  @QUIRK-17 @v2
  Rule: foreign-inbox-ids: the inbox lists ids that do not start with msg_
    The cancel route refuses such an id.

    Scenario: A parked steer
      Given the host has the quirk "foreign-inbox-ids"
      When the client prompts "lead" "parked" with {resume: false}
      And the client reads the inbox of "lead"
      Then the result is [{id: "inb_…", payload: {text: parked}}]

  @QUIRK-18
  Rule: child-body-missing: a settled child's context has no assistant text
    The report is then only in the parent's envelope.

    Scenario: A foreground child
      Given the host has the quirk "child-body-missing"
      And the model answers "review it" with {delegate: {agent: tester, prompt: check it}}
      And the model answers "check it" with {say: All good.}
      When the client prompts "lead" "review it"
      And "lead" gets the child "child"
      And "lead" settles
      And the client reads the context of "child"
      Then the result mentions "check it"
      And the result does not mention "All good."
      When the client reads the messages of "lead"
      Then the result mentions "All good."
