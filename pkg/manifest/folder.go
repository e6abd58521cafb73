package manifest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

var (
	extensions     = []string{".yaml", ".yml", ".json"}
	kustomizations = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
)

type file struct {
	path, group string
	inFolder    bool
}

// finder walks folders. Its maps are by real path, so that a link hides nothing and repeats nothing.
type finder struct {
	*Reader
	files []file
	// named are the arguments. A file among them is read in its turn, not in its folder's.
	named   map[string]bool
	visited map[string]bool
	patches map[string]bool
	// listedBy holds the first kustomization that has a file among its resources.
	listedBy map[string]string
}

func (r *Reader) find(paths []string) ([]file, error) {
	for _, pattern := range r.exclude {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	f := finder{Reader: r, named: map[string]bool{}, visited: map[string]bool{}, patches: map[string]bool{}, listedBy: map[string]string{}}
	for _, path := range paths {
		f.named[realPath(path)] = true
	}
	for _, path := range paths {
		if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() {
			f.walk(path)
		} else {
			f.add(file{path: path, group: filepath.Dir(realPath(path))})
		}
	}
	var files []file
	for _, found := range f.files {
		resolved := realPath(found.path)
		if found.inFolder && f.patches[resolved] && f.listedBy[resolved] == "" {
			r.Notef("%s: skipped, as a kustomization uses it as a patch", found.path)
			continue
		}
		found.group = cmp.Or(f.listedBy[resolved], found.group)
		files = append(files, found)
	}
	return files, nil
}

func (f *finder) add(found file) {
	if found.inFolder && f.named[realPath(found.path)] || !f.firstVisit(found.path) {
		return
	}
	// A CI runner would take a line that begins with such a name for a command.
	if strings.HasPrefix(strings.TrimSpace(found.path), "::") {
		found.path = "./" + found.path
	}
	f.files = append(f.files, found)
}

func (f *finder) firstVisit(path string) bool {
	resolved := realPath(path)
	first := !f.visited[resolved]
	f.visited[resolved] = true
	return first
}

func (f *finder) walk(folder string) {
	if !f.firstVisit(folder) {
		return
	}
	if _, err := os.Stat(filepath.Join(folder, "Chart.yaml")); err == nil {
		f.Notef("%s: skipped, as it is a Helm chart; pipe in the output of helm template", folder)
		return
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		f.files = append(f.files, file{path: folder}) // Reading it reports why.
		return
	}
	kustomized := f.readKustomization(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if f.isExcluded(path) {
			continue
		}
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			if !strings.HasPrefix(entry.Name(), ".") {
				f.walk(path)
			}
		case !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
		case err != nil || !info.Mode().IsRegular():
			f.Notef("%s: skipped, as it is not a file or a link to one", path)
		case kustomized:
			f.add(file{path: path, group: path, inFolder: true})
		default:
			f.add(file{path: path, group: realPath(folder), inFolder: true})
		}
	}
}

// isExcluded matches each pattern against the path and all its tails, down to the name.
func (f *finder) isExcluded(path string) bool {
	for tail, more := filepath.ToSlash(path), true; more; _, tail, more = strings.Cut(tail, "/") {
		for _, pattern := range f.exclude {
			if matches, _ := filepath.Match(filepath.Clean(pattern), filepath.FromSlash(tail)); matches {
				return true
			}
		}
	}
	return false
}

// readKustomization reports whether the folder has one. If it is malformed, it names no files.
func (f *finder) readKustomization(folder string) bool {
	for _, name := range kustomizations {
		source, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			continue
		}
		var kustomization struct {
			Resources, PatchesStrategicMerge []string
			Patches, PatchesJSON6902         []struct{ Path string }
		}
		if checkAliases(source) == nil {
			_ = yaml.Unmarshal(source, &kustomization)
		}
		for _, patch := range append(kustomization.Patches, kustomization.PatchesJSON6902...) {
			kustomization.PatchesStrategicMerge = append(kustomization.PatchesStrategicMerge, patch.Path)
		}
		for _, path := range kustomization.PatchesStrategicMerge {
			f.patches[realPath(filepath.Join(folder, path))] = true
		}
		for _, path := range kustomization.Resources {
			resolved := realPath(filepath.Join(folder, path))
			f.listedBy[resolved] = cmp.Or(f.listedBy[resolved], filepath.Join(folder, name))
		}
		return true
	}
	return false
}

// realPath returns a path that does not exist as it is.
func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(resolved, path)
}
