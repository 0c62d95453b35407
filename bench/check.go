package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hostconform/hostconform/fakehost/catalog"
)

// check times `fakehost check --real`, and then exactly the scenarios that it passed on the fake.
// Both play one scenario at a time.
func (b bench) check(ctx context.Context) error {
	genuine, refs, err := b.timeCheck(ctx, "--real", b.Real)
	if err != nil {
		return err
	}
	samples := make([]time.Duration, 3)
	for i := range samples {
		if samples[i], _, err = b.timeCheck(ctx, "--as", catalog.Newest, "--jobs=1", "--id", strings.Join(refs, ",")); err != nil {
			return err
		}
	}
	compare(fmt.Sprintf("the %d scenarios that `check --real` can run", len(refs)), median(samples), genuine, 20)
	return nil
}

// timeCheck returns the time of one whole command, and the scenarios that passed.
func (b bench) timeCheck(ctx context.Context, args ...string) (took time.Duration, refs []string, err error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return 0, nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "check.json")
	began := time.Now()
	if output, err := exec.CommandContext(ctx, b.Fake, append([]string{"check", "--json", path}, args...)...).CombinedOutput(); err != nil {
		return 0, nil, fmt.Errorf("%w\n%s", err, output)
	}
	took = time.Since(began)
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, nil, err
	}
	var report struct {
		Results []struct{ Ref, Status string }
	}
	err = json.Unmarshal(text, &report)
	for _, result := range report.Results {
		if result.Status == "passed" {
			refs = append(refs, result.Ref)
		}
	}
	return took, refs, err
}
