// Package hidepath empties PATH while a program's packages load, until Restore.
//
// A package of godog runs `go env` as it loads, and godog's library use never needs the answer. That
// takes a third of the fake's start-up, and makes Go write below the user's home.
//
// This package must import nothing but os: Go then initialises it before os/exec, since it takes
// the packages that are ready in the order of their import paths.
package hidepath

import "os"

var path, wasSet = os.LookupEnv("PATH")

func init() { os.Unsetenv("PATH") }

// Restore puts PATH back. Call it from an init function of package main, which runs last.
func Restore() {
	if wasSet {
		os.Setenv("PATH", path)
	}
}
