package gen1

import (
	"slices"

	"github.com/hostconform/hostconform/fakehost/internal/dialect"
	"github.com/hostconform/hostconform/fakehost/internal/engine"
)

// The scripted provider as a configuration would describe it. Nothing listens at its address.
const (
	providerURL     = "http://127.0.0.1:9/v1"
	providerPackage = "@ai-sdk/openai-compatible"
)

func providerOptions() object { return object{"baseURL": providerURL, "apiKey": "none"} }

func modelLimit() object { return object{"context": 200000, "output": 8000} }

func provider() object {
	textOnly := object{"text": true, "audio": false, "image": false, "video": false, "pdf": false}
	model := object{
		"id": engine.DefaultModel, "providerID": engine.DefaultProvider, "name": engine.DefaultModel, "family": "",
		"api": object{"id": engine.DefaultModel, "url": "", "npm": providerPackage},
		"capabilities": object{
			"temperature": false, "reasoning": false, "attachment": false, "toolcall": true, "interleaved": false,
			"input": textOnly, "output": textOnly,
		},
		"cost":  object{"input": 0, "output": 0, "cache": object{"read": 0, "write": 0}},
		"limit": modelLimit(), "status": "active", "options": object{}, "headers": object{}, "release_date": "", "variants": object{},
	}
	return object{
		"id": engine.DefaultProvider, "name": engine.DefaultProvider, "source": "config", "env": []any{},
		"options": providerOptions(), "models": object{engine.DefaultModel: model},
	}
}

func (d *Dialect) config(*dialect.Request) dialect.Answer {
	const model = engine.DefaultProvider + "/" + engine.DefaultModel
	agents := object{}
	for _, name := range d.configuredAgents() {
		agents[name] = object{"description": describe(name), "mode": "all", "options": object{}, "permission": object{}}
	}
	return dialect.OK(object{
		"$schema": "https://opencode.ai/config.json", "username": "unknown", "share": "disabled", "autoupdate": false,
		"formatter": false, "lsp": false, "command": object{}, "plugin": []any{}, "mode": object{}, "agent": agents,
		"model": model, "small_model": model, "enabled_providers": []string{engine.DefaultProvider},
		"provider": object{engine.DefaultProvider: object{
			"npm": providerPackage, "options": providerOptions(),
			"models": object{engine.DefaultModel: object{"tool_call": true, "limit": modelLimit()}},
		}},
	})
}

// configuredAgents are the script's, without those that the host has anyway.
func (d *Dialect) configuredAgents() (names []string) {
	d.Do(func() { names = slices.Clone(d.Agents()) })
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(engine.BuiltInAgents(), name) })
}

func describe(agent string) string { return "The " + agent + " agent." }
