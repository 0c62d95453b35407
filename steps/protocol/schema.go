package protocol

import _ "embed" // for Schema

// Schema is the JSON Schema of one line of the protocol.
//
//go:embed schema.json
var Schema string
