// Package npm is the JavaScript kit for plugin authors. To Go it offers only its sources, which
// need no build step, so that the fakehost binary can run them.
package npm

import (
	"embed"
	"encoding/json"
)

// Files holds package.json and the src folder.
//
//go:embed package.json src
var Files embed.FS

// Version is the kit's, which is also that of the release.
func Version() string {
	var manifest struct{ Version string }
	data, _ := Files.ReadFile("package.json") // embedded, and npm has checked it
	_ = json.Unmarshal(data, &manifest)
	return manifest.Version
}
