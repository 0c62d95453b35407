@host @recorded @v2
Feature: The inbox
  On v2 a prompt waits in the session's inbox until a run takes it.

  Background:
    Given the client has the session "lead"

  @HOST-17
  Rule: A steer is delivered at the next step, and a queued prompt when the turn would end
    "Accepted" therefore never means "read".

    Scenario: A queued, a steered and a withdrawn line
      Given the model answers "review it" with {say: Reading., hold: midway, tool: {name: read, input: {path: notes.txt}, output: alpha}}, {say: Steered.}, {say: Queued.}
      And the client prompts "lead" "review it"
      And the hold "midway" is reached
      When the client prompts "lead" "queued line" with {delivery: queue}
      And the client prompts "lead" "steered line" with {delivery: steer}
      And the client prompts "lead" "withdrawn line" with {delivery: steer}
      And the client reads the inbox of "lead"
      Then the result lists "queued line", "steered line", "withdrawn line"
      When the client withdraws "withdrawn line" from "lead"
      And the hold "midway" is released
      Then "lead" settles
      And "lead" has announced 1 settle
      And "lead" has the conversation:
        | user      | review it                 |            |
        | assistant | Reading. [read completed] | tool-calls |
        | user      | steered line              |            |
        | assistant | Steered.                  | stop       |
        | user      | queued line               |            |
        | assistant | Queued.                   | stop       |
      When the client reads the inbox of "lead"
      Then the result lists nothing

  @HOST-18
  Rule: Withdrawing an item always answers 204, and only an event says that it worked
    A client that trusts the answer reports a line as cancelled that the model has read.

    Scenario: A pending item, twice
      Given the client prompts "lead" "parked" with {resume: false}
      When the client withdraws "parked" from "lead"
      Then the host answers 204
      And "lead" announces session.inbox.cancelled
      When the client withdraws "parked" from "lead"
      Then the host answers 204
      And "lead" has announced 1 session.inbox.cancelled
      When the client reads the inbox of "lead"
      Then the result lists nothing

    Scenario: A delivered item, and one that never was
      Given the client prompts "lead" "hello"
      And "lead" settles
      When the client withdraws "hello" from "lead"
      Then the host answers 204
      When the client withdraws "msg_unknown" from "lead"
      Then the host answers 204
      And "lead" has announced 0 session.inbox.cancelled

  @HOST-19
  Rule: Any input wakes an idle session, unless it says resume: false
    Checking that a child runs before steering it does not keep it from being woken.

    Scenario Outline: A late <what>
      Given the client prompts "lead" "hello"
      And "lead" settles
      When the client <sends> "lead" "late line" with {delivery: <delivery>}
      Then "lead" settles
      And "lead" has the conversation:
        | user      | hello     |      |
        | assistant | ok        | stop |
        | <speaker> | late line |      |
        | assistant | ok        | stop |

      Examples:
        | what             | sends    | delivery | speaker   |
        | steer            | prompts  | steer    | user      |
        | queued prompt    | prompts  | queue    | user      |
        | synthetic prompt | notifies | steer    | synthetic |

    Scenario: A parked line waits for the next input that wakes
      When the client prompts "lead" "parked" with {resume: false}
      And the client notifies "lead" "a note" with {resume: false, description: Note, metadata: {from: test}}
      Then the result is {type: synthetic, payload: {text: a note, description: Note}}
      And "lead" looks idle
      When the client reads the inbox of "lead"
      Then the result lists "parked", "a note"
      When the client notifies "lead" "wake up"
      Then "lead" settles
      And "lead" has the conversation:
        | user      | parked  |      |
        | synthetic | a note  |      |
        | synthetic | wake up |      |
        | assistant | ok      | stop |

    Scenario Outline: A running session takes a <delivery> that would wake nothing
      Given the model answers "review it" with {say: Half, hold: midway}
      And the client prompts "lead" "review it"
      And the hold "midway" is reached
      When the client prompts "lead" "quiet line" with {delivery: <delivery>, resume: false}
      And the hold "midway" is released
      Then "lead" settles
      And "lead" has the conversation:
        | user      | review it  |      |
        | assistant | Half       | stop |
        | user      | quiet line |      |
        | assistant | ok         | stop |

      Examples:
        | delivery |
        | steer    |
        | queue    |

  @HOST-20
  Rule: An input with a client's own id is admitted once
    That makes a steer safe to repeat after its answer was lost.

    Scenario: Sent again while it is pending
      Given the model answers "review it" with {say: Half, hold: midway}
      And the client prompts "lead" "review it"
      And the hold "midway" is reached
      When the client prompts "lead" "steered line" with {id: msg_chosen, delivery: steer, resume: false}
      And the client prompts "lead" "steered line" with {id: msg_chosen, delivery: steer, resume: false}
      And the client prompts "lead" "another text" with {id: msg_chosen, delivery: steer, resume: false}
      Then the result is {id: msg_chosen, payload: {text: steered line}}
      When the client reads the inbox of "lead"
      Then the result lists "steered line"
      When the hold "midway" is released
      Then "lead" settles
      And "lead" has announced 2 session.inbox.delivered

    Scenario: Sent again after it was delivered
      Given the client prompts "lead" "hello" with {id: msg_chosen}
      And "lead" settles
      When the client prompts "lead" "another text" with {id: msg_chosen}
      Then the result is {payload: {text: hello}}
      And "lead" settles
      And "lead" has announced 1 session.step.started

    Scenario: The id of another input
      Given the client has the session "other"
      And the client prompts "lead" "parked" with {id: msg_chosen, resume: false}
      When the client prompts "other" "hello" with {id: msg_chosen}
      Then the host answers 409 with {_tag: ConflictError, resource: msg_chosen}
      When the client notifies "lead" "a note" with {id: msg_chosen}
      Then the host answers 409 with {_tag: ConflictError, resource: msg_chosen}

  @HOST-21
  Rule: A pending item's delivery can be changed, and making it a steer wakes the session
    A change to what it already is, is a conflict and no success.

    Scenario: From steer to queue and back
      Given the client prompts "lead" "parked" with {resume: false}
      When the client changes "parked" in "lead" to a steer
      Then the host answers 409 with {_tag: ConflictError}
      When the client changes "parked" in "lead" to a queue
      Then the host answers 204
      And "lead" announces session.inbox.delivery.changed with {delivery: queue}
      When the client reads the inbox of "lead"
      Then the result is [{delivery: queue}]
      And "lead" looks idle
      When the client changes "parked" in "lead" to a steer
      Then "lead" settles
      When the client changes "parked" in "lead" to a queue
      Then the host answers 409 with {_tag: ConflictError}
