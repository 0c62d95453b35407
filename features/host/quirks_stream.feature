@host @fake @reported
Feature: Quirks of the event stream
  The sessions work as ever, and the client is not told. Each scenario fails with its quirk off.

  @QUIRK-9
  Rule: stream-closes: the stream ends after its greeting
    A client that reconnects at once spins, and one that does not is deaf.

    Scenario: Every stream, at once
      Given the host has the quirk "stream-closes"
      When the client listens
      Then the stream ends
      When the client listens again
      Then the stream ends

  @QUIRK-10
  Rule: stream-heartbeats-only: the stream stays open and carries only heartbeats
    A check for liveness passes while every event is lost.

    Scenario: A whole turn
      Given the host has the quirk "stream-heartbeats-only"
      And the client has the session "lead"
      When the client prompts "lead" "hello"
      And the host's clock moves on by 30s
      Then the stream is open, and has carried heartbeats
      And "lead" has announced 0 events

  @QUIRK-11
  Rule: stream-drops-messages: the stream carries status events and no message events
    A client that builds the reply from the stream ends with an empty one.

    Scenario: A whole turn
      Given the host has the quirk "stream-drops-messages"
      And the client has the session "lead"
      When the client prompts "lead" "hello"
      Then "lead" settles
      And "lead" has announced 0 messages
      And "lead" has the conversation:
        | user      | hello |      |
        | assistant | ok    | stop |

  @QUIRK-12
  Rule: stream-gap: the stream is cut, and nothing is replayed
    After a reconnect a client must ask for what it may have missed.

    Scenario: The settle falls into the gap
      Given the model answers "review it" with {say: Half, hold: midway}
      And the client has the session "lead"
      And the client prompts "lead" "review it"
      When the host has the quirk "stream-gap"
      Then the stream ends
      When the hold "midway" is released
      And the client listens again
      Then "lead" looks idle
      And "lead" has announced 0 events

  @QUIRK-13
  Rule: stream-half-open: the stream falls silent, with no error or end
    Only a deadline on heartbeats shows it.

    Scenario: A turn and a minute
      Given the host has the quirk "stream-half-open"
      And the client has the session "lead"
      When the client prompts "lead" "hello"
      And the host's clock moves on by 1m
      Then "lead" has announced 0 events
      And the stream is open, and has carried no heartbeat
