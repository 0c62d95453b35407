@host @recorded
Feature: Errors and access
  Each generation has its own shapes for a refusal, and v1 has several.

  @HOST-32
  Rule: Every route of the API needs the password
    A client must tell a refusal from a host that is not there.

    Scenario Outline: <what>
      Given the client's password is "<password>"
      When the client asks who the host is
      Then the host answers 401
      When the client lists the sessions
      Then the host answers 401

      Examples:
        | what             | password |
        | No credentials   |          |
        | A wrong password | wrong    |

    @v1
    Scenario: On v1 so do the stream and unknown routes
      Given the client's password is ""
      When the client sends GET /event
      Then the host answers 401
      And the answer's header WWW-Authenticate is "Basic realm=\"Secure Area\""
      When the client sends GET /no-such-route
      Then the host answers 401

  @HOST-33 @v2
  Rule: On v2 an error has a tag and a message
    Clients switch on the tag.

    Scenario: An unknown session
      When the client reads "ses_unknown"
      Then the host answers 404 with {_tag: SessionNotFoundError, sessionID: ses_unknown, message: "Session not found: ses_unknown"}
      When the client interrupts "ses_unknown"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client prompts "ses_unknown" "hello"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client notifies "ses_unknown" "hello"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client reads the context of "ses_unknown"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client reads the messages of "ses_unknown"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client reads the inbox of "ses_unknown"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client waits for "ses_unknown"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client compacts "ses_unknown"
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client updates "ses_unknown" with {title: new}
      Then the host answers 404 with {_tag: SessionNotFoundError}

    Scenario: Malformed ids
      Given the client has the session "lead"
      When the client reads "nonsense"
      Then the host answers 400 with {_tag: InvalidRequestError, kind: Params}
      When the client withdraws "nonsense" from "lead"
      Then the host answers 400 with {_tag: InvalidRequestError, kind: Params}
      When the client prompts "lead" "hello" with {id: nonsense}
      Then the host answers 400 with {_tag: InvalidRequestError, kind: Payload}
      When the client creates the session "other" with {id: nonsense}
      Then the host answers 400 with {_tag: InvalidRequestError, kind: Payload}

    Scenario: Malformed bodies
      Given the client has the session "lead"
      When the client sends POST /api/session/{{lead}}/prompt with {not json
      Then the host answers 400 with {message: Expected a valid JSON body, kind: Payload}
      When the client sends POST /api/session/{{lead}}/prompt with {"parts":[{"type":"text","text":"a v1 body"}]}
      Then the host answers 400 with {message: "Missing key\n  at [\"text\"]"}
      When the client prompts "lead" "hello" with {delivery: now}
      Then the host answers 400 with {message: "Expected Session.Inbox.Delivery…"}
      When the client prompts "lead" "hello" with {text: 1}
      Then the host answers 400 with {message: "Expected string…"}
      When the client sends POST /api/session
      Then the host answers 400 with {message: Expected object}
      And "lead" has announced 1 event

    Scenario: Malformed queries
      Given the client has the session "lead"
      When the client lists the sessions with {limit: 0}
      Then the host answers 400 with {kind: Query}
      When the client lists the sessions with {order: up}
      Then the host answers 400 with {kind: Query}
      When the client lists the sessions with {cursor: nonsense}
      Then the host answers 400 with {_tag: InvalidCursorError}
      When the client reads the messages of "lead" with {limit: 201}
      Then the host answers 400 with {kind: Query}
      When the client interrupts "lead" with {resume: perhaps}
      Then the host answers 400 with {kind: Query}

  @HOST-34 @v1
  Rule: On v1 an error mostly has a name and nests its message, and a malformed id is a 500
    A client that prints only a top-level message prints nothing.

    Scenario Outline: <what>
      When the client reads "<id>"
      Then the host answers <status> with {name: <name>, data: {message: "<message>"}}
      When the client reads the messages of "<id>"
      Then the host answers <status> with {name: <name>}
      When the client prompts "<id>" "hello"
      Then the host answers <status> with {name: <name>}
      When the client asks "<id>" "hello"
      Then the host answers <status> with {name: <name>}
      When the client lists the children of "<id>"
      Then the host answers <status> with {name: <name>}
      When the client reads the todos of "<id>"
      Then the host answers <status> with {name: <name>}
      When the client removes "<id>"
      Then the host answers <status> with {name: <name>}

      Examples:
        | what               | id          | status | name          | message                        |
        | An unknown session | ses_unknown | 404    | NotFoundError | Session not found: ses_unknown |
        | A malformed id     | not-an-id   | 500    | UnknownError  | Unexpected server error.…      |

    Scenario: Malformed requests
      Given the client has the session "lead"
      When the client interrupts "not-an-id"
      Then the host answers 500 with {data: {ref: "err_…"}}
      When the client sends POST /session with {bad
      Then the host answers 400 with {_tag: BadRequest}
      When the client creates the session "other" with {title: 5}
      Then the host answers 400 with {_tag: BadRequest}
      When the client sends POST /session/{{lead}}/prompt_async with {bad
      Then the host answers 500 with {name: UnknownError}
      When the client sends POST /session/{{lead}}/prompt_async with {}
      Then the host answers 400 with {name: BadRequest, data: {message: "Missing key\n  at [\"parts\"]", kind: Payload}}
      When the client compacts "lead"
      Then the host answers 400 with {name: BadRequest}

  @HOST-35
  Rule: A prompt for an unknown agent is accepted, and fails afterwards
    Only the event stream tells an asynchronous caller.

    Background:
      Given the script:
        """
        version: 1
        agents: [team, architect, implementer, reviewer, tester, researcher, watcher]
        """

    @v2
    Scenario: On v2 the run fails
      Given the client has the session "lead" with {agent: nobody}
      When the client prompts "lead" "hello"
      Then the host answers 200
      And "lead" announces session.execution.failed with {error: {message: "Agent not found: \"nobody\""}}

    @v1
    Scenario: On v1 no run starts
      Given the client has the session "lead"
      When the client prompts "lead" "hello" with {agent: nobody}
      Then the host answers 204
      And "lead" announces session.error with {error: {data: {message: "Agent not found: \"nobody\"…"}}}
      And "lead" announces session.error
      When the client asks "lead" "hello" with {agent: nobody}
      Then the host answers 500 with {name: UnknownError}
      And "lead" announces session.error
      And "lead" has announced 0 settles

  @HOST-36
  Rule: The other generation's routes do not fail the way a version probe expects
    A status alone does not tell which host a client has.

    Background:
      Given the client has the session "lead"

    @v2
    Scenario: v2 has no children or todo route, and a page at v1's paths
      When the client sends GET /api/session/{{lead}}/children
      Then the host answers 404
      When the client sends GET /api/session/{{lead}}/todo
      Then the host answers 404
      When the client sends GET /session
      Then the host answers 200
      And the answer's header Content-Type is "text/html…"

    @v1
    Scenario: v1 answers unknown routes with a page, and v2's interrupt with a success
      When the client sends GET /no-such-route
      Then the host answers 200
      And the answer's header Content-Type is "text/html…"
      When the client sends POST /no-such-route with {}
      Then the host answers 200
      When the client sends PUT /session/{{lead}} with {}
      Then the host answers 200
      When the client sends GET /api/nope
      Then the host answers 200
      When the client sends POST /api/session/{{lead}}/interrupt
      Then the host answers 204
