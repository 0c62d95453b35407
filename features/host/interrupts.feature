@host @recorded
Feature: Interrupts
  Stopping a session, and what the answer proves.

  Background:
    Given the model answers "review it" with {say: Half a thought, hold: midway}
    And the client has the session "lead"

  @HOST-22
  Rule: An interrupted step keeps its text, a completion time and an error
    A client that looks only at the completion time takes half a thought for a report.

    Scenario: In the middle of a reply
      Given the client prompts "lead" "review it"
      And the hold "midway" is reached
      When the client interrupts "lead"
      Then "lead" settles as interrupted
      And "lead" looks idle
      And "lead" has the conversation:
        | user      | review it      |             |
        | assistant | Half a thought | interrupted |
      When the client reads the context of "lead"
      And the client reads "lead"
      And the client prompts "lead" "carry on"
      Then "lead" settles

  @HOST-23 @v2
  Rule: On v2 the answer says whether something ran
    It is the only evidence on which a client may say "stopped".

    Scenario: Idle, running, and idle again
      When the client interrupts "lead"
      Then the host answers 200 with {interrupted: false}
      When the client prompts "lead" "review it"
      And the hold "midway" is reached
      And the client interrupts "lead"
      Then the host answers 200 with {interrupted: true}
      And "lead" announces session.execution.interrupted with {reason: user}
      When the client interrupts "lead"
      Then the host answers 200 with {interrupted: false}
      And "lead" has announced 1 settle

  @HOST-24 @v2
  Rule: An interrupt leaves the inbox as it is, unless it is asked to resume
    A steer sent just before a stop is neither lost nor read.

    Background:
      Given the client prompts "lead" "review it"
      And the hold "midway" is reached
      And the client prompts "lead" "steered line"

    Scenario: Without resume
      When the client interrupts "lead"
      Then "lead" settles as interrupted
      And "lead" looks idle
      When the client reads the inbox of "lead"
      Then the result lists "steered line"

    Scenario: With resume
      When the client interrupts "lead" with {resume: true}
      Then the host answers 200 with {interrupted: true}
      And "lead" settles as interrupted
      And "lead" settles
      And "lead" has the conversation:
        | user      | review it      |             |
        | assistant | Half a thought | interrupted |
        | user      | steered line   |             |
        | assistant | ok             | stop        |

  @HOST-25 @v1
  Rule: On v1 an abort answers true and announces idle, whatever it found
    So neither the answer nor the event proves that anything was stopped.

    Scenario: A session that never ran, and one that has finished
      When the client interrupts "lead"
      Then the host answers 200 with true
      And "lead" announces session.idle
      When the client prompts "lead" "hello"
      And "lead" settles
      And the client interrupts "lead"
      Then the host answers 200 with true
      And "lead" announces session.idle

    Scenario: An unknown session
      When the client interrupts "ses_00000000000000000000000000"
      Then the host answers 200 with true
      And "ses_00000000000000000000000000" announces session.idle

    Scenario: A running session idles twice
      Given the client prompts "lead" "review it"
      And the hold "midway" is reached
      When the client interrupts "lead"
      Then the host answers 200 with true
      And "lead" settles as interrupted
      And "lead" has announced 2 session.idle
