@host @recorded
Feature: Attachments
  What becomes of a file that is sent with a prompt.

  @HOST-46 @v2
  Rule: On v2 a file in a data URL is stored as its bytes, with the type that they show
    A client that reads a prompt back finds no uri in it.

    Background:
      Given the client has the session "lead"

    Scenario: A text file, in the answer and in the transcript
      When the client prompts "lead" "read it" with {files: [{uri: "data:text/plain;base64,aGk=", name: a.txt}]}
      Then the result is {payload: {files: [{data: aGk=, mime: text/plain, name: a.txt, source: {type: inline}, uri: null}]}}
      When "lead" settles
      And the client reads the messages of "lead"
      Then the result includes {type: user, files: [{data: aGk=, mime: text/plain, name: a.txt}]}

    Scenario: The type in the URL does not count
      When the client prompts "lead" "escaped" with {resume: false, files: [{uri: "data:,h%20i", description: a note, mention: {start: 0, end: 1, text: e}}]}
      Then the result is {payload: {files: [{data: aCBp, mime: text/plain, description: a note, mention: {text: e}}]}}
      When the client prompts "lead" "markup" with {resume: false, files: [{uri: "data:text/html,%3Chtml%3E"}, {uri: "data:image/png;base64,aGk="}]}
      Then the result is {payload: {files: [{mime: text/plain}, {mime: text/plain}]}}
      When the client prompts "lead" "binary" with {resume: false, files: [{uri: "data:text/plain;base64,AAEC"}, {uri: "data:text/plain,%25PDF-1.4"}]}
      Then the result is {payload: {files: [{mime: application/octet-stream}, {mime: application/pdf}]}}
      When the client prompts "lead" "other signatures" with {resume: false, files: [{uri: "data:,ID3%20tags"}, {uri: "data:,PK%03%04%00%00"}]}
      Then the result is {payload: {files: [{mime: text/plain}, {mime: application/octet-stream}]}}
      When the client prompts "lead" "a pixel" with {resume: false, files: [{uri: "data:;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="}]}
      Then the result is {payload: {files: [{mime: image/png}]}}

    Scenario: A malformed data URL is refused
      When the client prompts "lead" "unpadded" with {files: [{uri: "data:text/plain;base64,aGk"}]}
      Then the host answers 400 with {_tag: InvalidRequestError, field: files, message: "Invalid attachment data URL: inline attachment"}
      When the client prompts "lead" "no comma" with {files: [{uri: "data:text/plain", name: a.txt}]}
      Then the host answers 400 with {field: files}
      When the client prompts "lead" "a bad escape" with {files: [{uri: "data:,100%"}]}
      Then the host answers 400 with {field: files}
      When the client prompts "lead" "not UTF-8" with {files: [{uri: "data:,%8B"}]}
      Then the host answers 400 with {field: files}
      When the client prompts "ses_unknown" "nobody" with {files: [{uri: "data:text/plain"}]}
      Then the host answers 404 with {_tag: SessionNotFoundError}
      When the client reads the inbox of "lead"
      Then the result lists nothing
