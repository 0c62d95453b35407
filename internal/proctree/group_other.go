//go:build unix && !linux

package proctree

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// descendants finds nothing here: a process that leaves the group is out of reach.
func descendants(int) []int { return nil }
