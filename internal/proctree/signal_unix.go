//go:build unix

package proctree

import "syscall"

// Signals fail only for processes that are already gone, which is the aim.

func terminate(group int) { _ = syscall.Kill(-group, syscall.SIGTERM) }

func kill(group int, strays []int) {
	_ = syscall.Kill(-group, syscall.SIGKILL)
	for _, pid := range strays {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}
