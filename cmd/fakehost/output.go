package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/hostconform/hostconform/steps/gate/report"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func terminal(w io.Writer) report.Terminal {
	return report.Terminal{Writer: w, Color: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// toStdout is the name of a report's file that stands for stdout.
const toStdout = "-"

func writeReport(stdout io.Writer, path string, render func(io.Writer) error) error {
	if path == toStdout {
		return render(stdout)
	}
	return writeFile(path, render)
}

// writeFile renders into a file, and makes its folder. It does nothing if path is empty, and leaves
// the file as it was if render fails.
func writeFile(path string, render func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}
