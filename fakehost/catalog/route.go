package catalog

import (
	"embed"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Route is one method and path that a version of the real host serves.
type Route struct {
	Method string `json:"method"`
	// Path is written as in OpenAPI: {name} is one segment, and a final * is the rest of the path.
	Path string `json:"path"`
	// Op names the operation as v2 does, on every version. Several routes may share one, and a
	// route that only v1 has keeps v1's name.
	Op string `json:"op"`
}

//go:embed routes
var routeFiles embed.FS

// table is one version's routes, as a list and as a tree of path segments.
type table struct {
	routes []Route
	root   node
	// headIsGet says that a GET route also serves HEAD.
	headIsGet bool
}

// tables reads a version's routes when they are first needed. They never change afterwards.
var tables = func() map[string]func() *table {
	byVersion := map[string]func() *table{}
	for _, v := range Versions() {
		byVersion[v.Name] = sync.OnceValue(func() *table { return readTable(v) })
	}
	return byVersion
}()

func readTable(v Version) *table {
	text, err := routeFiles.ReadFile(fmt.Sprintf("routes/v%d.txt", v.Generation))
	if err != nil {
		panic(err) // a generation was added without its routes
	}
	t := &table{headIsGet: v.Generation > 1}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if fields[0] == "#" || len(fields) > 3 && slices.Compare(numbers(v.Name), numbers(fields[3])) < 0 {
			continue
		}
		route := Route{Method: fields[0], Path: fields[1], Op: fields[2]}
		t.routes = append(t.routes, route)
		t.root.add(route)
	}
	return t
}

// Routes lists every route of the real host at that version, whether or not the fake models it.
// An unknown version has none.
func Routes(version string) []Route {
	if tables[version] == nil {
		return nil
	}
	return slices.Clone(tables[version]().routes)
}

// Resolve finds the route that serves a request. Slashes at the end of the path are ignored, and on
// v2 a HEAD resolves to the GET route. It does not allocate.
func Resolve(version, method, path string) (Route, Params, bool) {
	load := tables[version]
	if load == nil || !strings.HasPrefix(path, "/") {
		return Route{}, Params{}, false
	}
	t := load()
	if method == http.MethodHead && t.headIsGet {
		method = http.MethodGet
	}
	route, ok := t.root.find(method, strings.TrimRight(path[1:], "/"))
	return route, Params{pattern: route.Path, path: path}, ok
}

// Params are the path parameters of a resolved request.
type Params struct{ pattern, path string }

// Get returns a parameter by its name, as in Get("sessionID"), or "" if the route has none such.
func (p Params) Get(name string) string {
	path := p.path
	for part := range strings.SplitSeq(p.pattern, "/") {
		var segment string
		segment, path, _ = strings.Cut(path, "/")
		if strings.HasPrefix(part, "{") && part[1:len(part)-1] == name {
			return segment
		}
	}
	return ""
}

// node is a path segment. Among its children, all parameters share one.
type node struct {
	children map[string]*node
	routes   []Route
}

const (
	anySegment = "{}"
	anyRest    = "*"
)

func (n *node) add(route Route) {
	for part := range strings.SplitSeq(route.Path[1:], "/") {
		if strings.HasPrefix(part, "{") {
			part = anySegment
		}
		if n.children == nil {
			n.children = map[string]*node{}
		}
		if n.children[part] == nil {
			n.children[part] = &node{}
		}
		n = n.children[part]
	}
	n.routes = append(n.routes, route)
}

// find prefers a literal segment to a parameter, and a parameter to a final *.
func (n *node) find(method, path string) (Route, bool) {
	segment, rest, more := strings.Cut(path, "/")
	if segment == "" {
		return Route{}, false
	}
	for _, key := range [...]string{segment, anySegment, anyRest} {
		child := n.children[key]
		switch {
		case child == nil:
		case more && key != anyRest:
			if route, ok := child.find(method, rest); ok {
				return route, true
			}
		default:
			if i := slices.IndexFunc(child.routes, func(r Route) bool { return r.Method == method }); i >= 0 {
				return child.routes[i], true
			}
		}
	}
	return Route{}, false
}
