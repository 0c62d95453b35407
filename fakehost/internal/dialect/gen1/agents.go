package gen1

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hostconform/hostconform/fakehost/internal/dialect"
	"github.com/hostconform/hostconform/fakehost/internal/engine"
)

// agents lists the default agent and then the others by name. The fake lists the real host's
// permissions, and enforces none.
func (d *Dialect) agents(*dialect.Request) dialect.Answer {
	agent := func(name, mode string, members object) object {
		shaped := object{"name": name, "mode": mode, "native": true, "permission": permissionsOf(name), "options": object{}}
		if members["hidden"] != true {
			shaped["description"] = describe(name)
		}
		maps.Copy(shaped, members)
		return shaped
	}
	const prompt = "Follow the script."
	others := []object{
		agent("plan", "primary", nil),
		agent("general", "subagent", nil),
		agent("explore", "subagent", object{"prompt": prompt}),
		agent("compaction", "primary", object{"prompt": prompt, "hidden": true}),
		agent("summary", "primary", object{"prompt": prompt, "hidden": true}),
		agent("title", "primary", object{"prompt": prompt, "hidden": true, "temperature": 0.5}),
	}
	for _, name := range d.configuredAgents() {
		others = append(others, agent(name, "all", object{
			"native": false, "hidden": nil, "topP": nil, "temperature": nil, "color": nil, "variant": nil, "prompt": nil, "steps": nil,
		}))
	}
	slices.SortFunc(others, func(a, b object) int { return cmp.Compare(dialect.TextOf(a, "name"), dialect.TextOf(b, "name")) })
	return dialect.OK(append([]object{agent(engine.DefaultAgent, "primary", nil)}, others...))
}

// permissionsOf gives the rules that every agent has, and then the agent's own. A later rule wins.
func permissionsOf(agent string) []object {
	const data, outside = home + "/.local/share/opencode/", "external_directory"
	on := func(permission, pattern, action string) object {
		return object{"permission": permission, "pattern": pattern, "action": action}
	}
	toolOutput := on(outside, data+"tool-output/*", "allow")
	folders := []object{rule(outside, "ask"), toolOutput, on(outside, "/tmp/opencode/*", "allow")}
	rules := slices.Concat([]object{rule("*", "allow"), rule("doom_loop", "ask")}, folders, []object{
		rule("question", "deny"), rule("plan_enter", "deny"), rule("plan_exit", "deny"),
		rule("read", "allow"), on("read", "*.env", "ask"), on("read", "*.env.*", "ask"), on("read", "*.env.example", "allow"),
	})
	switch agent {
	case engine.DefaultAgent:
		rules = append(rules, rule("question", "allow"), rule("plan_enter", "allow"))
	case "plan":
		rules = append(rules, rule("question", "allow"), rule("plan_exit", "allow"), on("task", "general", "deny"),
			on(outside, data+"plans/*", "allow"), rule("edit", "deny"),
			on("edit", ".opencode/plans/*.md", "allow"), on("edit", data[1:]+"plans/*.md", "allow"))
	case "general":
		rules = append(rules, rule("todowrite", "deny"))
	case "explore":
		rules = append(rules, rule("*", "deny"))
		for _, tool := range []string{"grep", "glob", "list", "bash", "webfetch", "websearch", "read"} {
			rules = append(rules, rule(tool, "allow"))
		}
		rules = append(rules, folders...)
	case "compaction", "summary", "title":
		rules = append(rules, rule("*", "deny"))
	}
	return append(rules, toolOutput)
}
