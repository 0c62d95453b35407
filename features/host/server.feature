@host @recorded
Feature: The server
  What a client asks on the side, and the event stream itself.

  @HOST-37
  Rule: The host says what it is
    It is the one sound way to tell versions apart.

    @v2
    Scenario: Info on v2
      When the client asks who the host is
      Then the host answers 200 with {version: "2.…", urls: ["http://…"]}

    @v1
    Scenario: Health on v1
      When the client asks who the host is
      Then the host answers 200 with {healthy: true, version: "1.…"}

  @HOST-38
  Rule: A stream greets, and then carries heartbeats while nothing happens
    Silence beyond a heartbeat's interval is how a client knows that a stream is dead.

    @v2
    Scenario: Comments on v2, the first at once
      When the client listens
      Then the host announces server.connected
      And the stream is open, and has carried heartbeats

    @v1
    Scenario: Events on v1, every ten seconds
      When the client listens
      And the host's clock moves on by 10s
      Then the host announces server.connected
      And the stream is open, and has carried heartbeats

  @HOST-39 @v1
  Rule: On v1 the global stream wraps each event with its directory
    A client that serves several projects listens there.

    Scenario: A session is made and renamed
      Given the client listens to every project
      When the client creates the session "lead"
      Then "lead" announces session.created
      And the last event of "lead" is {directory: "/…", project: global, payload: {type: session.created}}
      When the client updates "lead" with {title: renamed}
      Then "lead" announces session.updated with {info: {title: renamed}}

  @HOST-40 @v1
  Rule: On v1 a client can show a toast and write to the log
    Nearly every published plugin does so when it loads.

    Scenario: A toast
      When the client sends POST /tui/show-toast with {"message":"Hello","variant":"info"}
      Then the host answers 200 with true
      And the host announces tui.toast.show with {message: Hello, variant: info, duration: 5000}
      When the client sends POST /tui/show-toast with {}
      Then the host answers 400 with {name: BadRequest}

    Scenario: A log line
      When the client sends POST /log with {"service":"test","level":"info","message":"Hello"}
      Then the host answers 200 with true
      When the client sends POST /log with {}
      Then the host answers 400 with {name: BadRequest}

  @HOST-41 @v1
  Rule: On v1 a client can ask where the host works, and with what
    Clients read these before they prompt, and name the directory in each request.

    Scenario: Path and project
      When the client sends GET /path
      Then the host answers 200 with {directory: "/…", worktree: /}
      When the client sends GET /project/current
      Then the host answers 200 with {id: global}
      When the client sends GET /project
      Then the host answers 200 with [{id: global}]

    Scenario: Configuration, providers and agents
      Given the script:
        """
        version: 1
        agents: [team, architect, implementer, reviewer, tester, researcher, watcher]
        """
      When the client sends GET /config
      Then the host answers 200 with {model: scripted/m}
      When the client sends GET /config/providers
      Then the host answers 200 with {providers: [{id: scripted, models: {m: {providerID: scripted}}}], default: {scripted: m}}
      When the client sends GET /provider
      Then the host answers 200 with {all: [{id: scripted}], connected: [scripted]}
      When the client sends GET /agent
      Then the result includes {name: build, mode: primary}
      And the result includes {name: tester}

    Scenario: What a bare project has none of
      When the client sends GET /mcp
      Then the host answers 200 with {}
      When the client sends GET /provider/auth
      Then the host answers 200 with {}
      When the client sends GET /lsp
      Then the result lists nothing
      When the client sends GET /formatter
      Then the result lists nothing
      When the client sends GET /permission
      Then the result lists nothing
      When the client sends GET /question
      Then the result lists nothing

    Scenario: The directory in the query
      When the client sends POST /session?directory={directory} with {"title":"here"}
      Then the result is {title: here, directory: "/…"}
      When the client sends GET /session?directory={directory}
      Then the result lists "here"

  @HOST-44
  Rule: Slashes at the end of a path are ignored
    A client that reads a session with an empty id gets the list, and no error.

    Background:
      Given the client has the session "lead"

    @v2
    Scenario: Trailing slashes on v2
      When the client sends GET /api/session/
      Then the result lists "lead"
      When the client sends GET /api/session/{{lead}}//
      Then the result is {title: lead}
      When the client sends GET /api/session/active/
      Then the host answers 200 with {data: {}}
      When the client sends POST /api/session/ with {"title":"other"}
      Then the result is {title: other}
      When the client sends DELETE /api/session/
      Then the host answers 404

    @v1
    Scenario: Trailing slashes on v1, where the status route then fails
      When the client sends GET /session/
      Then the result lists "lead"
      When the client sends GET /session/{{lead}}//
      Then the result is {title: lead}
      When the client sends GET /global/health/
      Then the host answers 200 with {healthy: true}
      When the client sends POST /session/ with {"title":"other"}
      Then the result is {title: other}
      When the client sends GET /session/status/
      Then the host answers 500 with {name: UnknownError}

  @HOST-45
  Rule: v2 answers HEAD as it does GET, and v1 as it does an unknown route
    On v1 a HEAD cannot tell whether a session exists.

    Background:
      Given the client has the session "lead"

    @v2
    Scenario: HEAD on v2
      When the client sends HEAD /api/session/{{lead}}
      Then the host answers 200
      And the answer's header Content-Type is "application/json"
      When the client sends HEAD /api/event
      Then the host answers 200
      And the answer's header Content-Type is "text/event-stream"
      When the client sends HEAD /api/session/ses_unknown
      Then the host answers 404
      When the client sends HEAD /api/session/nonsense
      Then the host answers 400
      When the client sends HEAD /api/session/{{lead}}/prompt
      Then the host answers 404

    @v1
    Scenario: HEAD on v1
      When the client sends HEAD /session/{{lead}}
      Then the host answers 200
      And the answer's header Content-Type is "text/html…"
      When the client sends HEAD /session/ses_unknown
      Then the host answers 200
      And the answer's header Content-Type is "text/html…"
