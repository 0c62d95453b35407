package features

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Load returns the embedded specification followed by the .feature files below each of dirs, which
// may also name single files, ordered by profile and id. It refuses a folder with no scenario, and an
// id that is used twice.
func Load(dirs ...string) ([]*Requirement, error) {
	all, err := loadFS(embedded, "features")
	if err != nil {
		return nil, err
	}
	for _, dir := range dirs {
		own, err := loadPath(dir)
		if err != nil {
			return nil, err
		}
		if len(own) == 0 {
			return nil, fmt.Errorf("%s holds no .feature file with a scenario", dir)
		}
		all = append(all, own...)
	}
	seen := map[string]*Requirement{}
	for _, r := range all {
		if first := seen[r.ID]; first != nil {
			return nil, fmt.Errorf("%s:%d: the id %s is already that of %s:%d", r.File, r.Line, r.ID, first.File, first.Line)
		}
		seen[r.ID] = r
	}
	arrange(all)
	return all, nil
}

// arrange orders requirements by profile, then by where their family (STOP) first appears, and then
// by their number.
func arrange(all []*Requirement) {
	var families []string
	rank := map[*Requirement][]int{}
	for _, r := range all {
		family := strings.TrimRight(r.ID, "0123456789")
		number, _ := strconv.Atoi(r.ID[len(family):]) // every id ends in one
		families = append(families, family)
		rank[r] = []int{slices.Index(Profiles(), r.Profile()), slices.Index(families, family), number}
	}
	slices.SortStableFunc(all, func(a, b *Requirement) int { return slices.Compare(rank[a], rank[b]) })
}

// loadPath reads one feature file, or else a folder of them.
func loadPath(name string) ([]*Requirement, error) {
	if source, err := os.ReadFile(name); err == nil {
		return Parse(filepath.ToSlash(name), source)
	}
	return loadFS(os.DirFS(name), filepath.ToSlash(name))
}

// loadFS reads every feature of fsys. Reports call its root by the given name.
func loadFS(fsys fs.FS, root string) ([]*Requirement, error) {
	var all []*Requirement
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", root, err)
		}
		if entry.IsDir() || path.Ext(name) != ".feature" {
			return nil
		}
		source, err := fs.ReadFile(fsys, name)
		if err != nil {
			return fmt.Errorf("%s: %w", root, err)
		}
		requirements, err := Parse(path.Join(root, name), source)
		all = append(all, requirements...)
		return err
	})
	return all, err
}
