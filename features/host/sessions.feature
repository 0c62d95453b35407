@host @recorded
Feature: Sessions
  How a client makes, finds, changes and removes sessions.

  @HOST-1
  Rule: A new session is idle and empty, and the host announces it
    Everything else that a client does starts from the id in this answer.

    Scenario: A titled session
      When the client creates the session "lead"
      Then the result is {id: "ses_…", title: lead, parentID: null, cost: 0}
      And "lead" announces session.created
      And "lead" looks idle
      When the client reads "lead"
      Then the result is {id: "{{lead}}", title: lead}
      When the client reads the context of "lead"
      Then the result lists nothing

    Scenario: A session with an agent and metadata
      When the client creates the session "lead" with {agent: team, metadata: {ticket: 7}}
      And the client reads "lead"
      Then the result is {agent: team, metadata: {ticket: 7}}

    @v2
    Scenario: An untitled session has no title on v2
      When the client sends POST /api/session with {}
      Then the result is {id: "ses_…", title: null}

    @v1
    Scenario: An untitled session is named after its time on v1
      When the client sends POST /session
      Then the result is {id: "ses_…", title: "New session - …Z"}

    Scenario: An empty title is a title
      When the client creates the session "lead" with {title: ""}
      Then the result is {title: ""}
      And "lead" announces session.created
      When the client reads "lead"
      Then the result is {title: ""}

    @v1
    Scenario: v1 generates no title in place of an empty one
      Given the client has the session "lead" with {title: ""}
      When the client prompts "lead" "hello"
      And "lead" settles
      And the client reads "lead"
      Then the result is {title: ""}

  @HOST-2 @v2
  Rule: A client may choose a session's id, and creating it again changes nothing
    That makes a create safe to repeat after its answer was lost.

    Scenario: The same id twice
      When the client creates the session "first" with {id: ses_chosen}
      Then the result is {id: ses_chosen, title: first}
      When the client creates the session "second" with {id: ses_chosen}
      Then the result is {id: ses_chosen, title: first}
      And "first" has announced 1 session.created

  @HOST-3
  Rule: A child knows its parent, and the parent can list it
    An integration claims a child only after reading its parentage back.

    Scenario: Two children and a stranger
      Given the client has the session "lead"
      And the client has the session "stranger"
      When the client creates the session "child" with {parentID: "{{lead}}", agent: general}
      Then the result is {parentID: "{{lead}}", agent: general}
      When the client lists the children of "lead"
      Then the result lists "child"
      When the client lists the children of "stranger"
      Then the result lists nothing

    Scenario: A child made by a client reports to nobody
      Given the client has the session "lead"
      And the client has the session "child" with {parentID: "{{lead}}", agent: general}
      When the client prompts "child" "look around"
      And "child" settles
      And the client reads the context of "lead"
      Then the result lists nothing
      And "lead" has announced 0 settles

    @v2
    Scenario: v2 refuses an unknown parent
      When the client creates the session "orphan" with {parentID: ses_00000000000000000000000000}
      Then the host answers 404 with {_tag: SessionNotFoundError}

    @v1
    Scenario: v1 accepts an unknown parent
      When the client creates the session "orphan" with {parentID: ses_00000000000000000000000000}
      Then the result is {parentID: ses_00000000000000000000000000}

  @HOST-4
  Rule: Sessions are listed by their last change, newest first
    A client that looks for recent children reads only the head of the list.

    Background:
      Given the client has the session "one"
      And the client has the session "two"
      And the client has the session "three" with {parentID: "{{one}}"}

    Scenario: The whole list, and its head
      When the client lists the sessions
      Then the result lists "three", "two", "one"
      When the client lists the sessions with {limit: 2}
      Then the result lists "three", "two"
      When the client lists the sessions with {search: tw}
      Then the result lists "two"

    Scenario: A prompt brings a session to the front
      When the client prompts "one" "hello"
      And "one" settles
      And the client lists the sessions
      Then the result lists "one", "three", "two"

    @v2
    Scenario: Paging in either direction
      When the client lists the sessions with {order: asc, limit: 2}
      Then the result lists "one", "two"
      When the client turns to the next page
      Then the result lists "three"
      When the client turns to the previous page
      Then the result lists "one", "two"
      When the client turns to the previous page
      Then the host answers 200 with {data: [], cursor: {previous: null, next: null}}

    @v2
    Scenario: Top-level sessions on v2
      When the client lists the sessions with {parentID: "null"}
      Then the result lists "two", "one"

    @v1
    Scenario: Top-level sessions on v1
      When the client lists the sessions with {roots: true}
      Then the result lists "two", "one"

  @HOST-5
  Rule: An update is stored and announced
    Adoption finds children by their titles.

    Background:
      Given the client has the session "lead"

    @v2
    Scenario: Title and metadata on v2
      When the client updates "lead" with {title: renamed, metadata: {ticket: 7}}
      Then the host answers 204
      And "lead" announces session.renamed with {title: renamed}
      And "lead" announces session.metadata.updated with {metadata: {ticket: 7}}
      When the client reads "lead"
      Then the result is {title: renamed, metadata: {ticket: 7}}

    @v2
    Scenario: Agent, permissions and archiving on v2
      When the client sends POST /api/session/{{lead}}/agent with {"agent":"team"}
      Then "lead" announces session.agent.selected with {agent: team}
      When the client updates "lead" with {permissions: [{action: shell, resource: "*", effect: deny}], archived: true}
      Then "lead" announces session.permissions, session.archived
      When the client reads "lead"
      Then the result is {agent: team, permissions: [{effect: deny}]}
      When the client reads the messages of "lead"
      Then the result is [{type: agent-switched, agent: team}]

    @v1
    Scenario: The title on v1
      When the client updates "lead" with {title: renamed}
      Then the result is {title: renamed}
      And "lead" announces session.updated with {info: {title: renamed}}

    @v1
    Scenario: An empty title on v1
      When the client updates "lead" with {title: ""}
      Then the result is {title: ""}
      And "lead" announces session.updated with {info: {title: ""}}

  @HOST-6
  Rule: A removed session is gone, and so are its children
    A client must tell a vanished session from one that is merely idle.

    Scenario: A parent and its child
      Given the client has the session "lead"
      And the client has the session "child" with {parentID: "{{lead}}"}
      When the client removes "lead"
      Then "child" announces session.deleted
      And "lead" announces session.deleted
      When the client reads "child"
      Then the host answers 404
      When the client removes "lead"
      Then the host answers 404

    @v2
    Scenario: v2 interrupts a running session first
      Given the model answers "review it" with {say: Half, hold: midway}
      And the client has the session "lead"
      And the client prompts "lead" "review it"
      And the hold "midway" is reached
      When the client removes "lead"
      Then the host answers 204
      And "lead" settles as interrupted
      And "lead" announces session.deleted
      And "lead" looks idle
