@wording
Feature: The observer's sentences
  The other observer features hold in any wording. These pin the sentences to the catalogue, and so
  to a team's own wording file.

  Background:
    Given the subject has observers

  @OBSERVER-WORDS-1
  Rule: Prompts and refusals are the catalogue's, in each language
    A prompt that was tuned against a model must not drift unnoticed.

    Scenario Outline: In <language>
      Given the language is "<language>"
      And "implementer" is observed by "watcher"
      And the observer's next turn is slow
      Then the postamble, the framing prompt and the fresh-start note are the catalogue's
      When "implementer" begins a run of 1 step
      And it takes 1 step
      And "lead" reports "Anything."
      Then the answer is the observer's sentence "observer.report.no-pairing"
      When "observer" reports ""
      Then the answer is the observer's sentence "observer.report.empty"
      When "observer" sends "run" the message "Hello."
      Then the answer is the observer's sentence "observer.message.sender-refused"
      When "run" sends "observer" the message "Hello."
      Then the answer is the observer's sentence "observer.message.target-refused"
      When it finishes its run
      And "observer" reports "Too late."
      Then the answer is the observer's sentence "observer.report.not-running"

      Examples:
        | language |
        | en       |
        | zh       |
