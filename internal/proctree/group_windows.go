package proctree

import (
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// terminate ends the whole tree at once: Windows has no signal that a console program must heed,
// and taskkill finds descendants only while their parent lives.
func terminate(pid int) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(pid)).Run()
}

func descendants(int) []int { return nil }

func kill(int, []int) {}
