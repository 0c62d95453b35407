// Package npm is the JavaScript kit for plugin authors. To Go it offers only its sources, which
// need no build step, so that the fakehost binary can run them.
package npm

import "embed"

// Files holds package.json and the src folder.
//
//go:embed package.json src
var Files embed.FS
