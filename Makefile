# Tools and the control plane are installed into BIN, which git ignores.
BIN ?= $(CURDIR)/.bin
KUBERNETES_VERSION := 1.34.3
# The packages that start goroutines or promise to be safe for concurrent use.
RACE_PACKAGES := ./plan/driver ./workflow/cue
# How many writes make explore gives each scenario; see docs/testing.md.
EFFORT ?= 90000
EXPLORE_PACKAGES ?= $(sort $(dir $(shell grep -rl --include='*_test.go' 'exploretest.Run' .)))
CRD_OPTIONS := crd:maxDescLen=0,generateEmbeddedObjectMeta=true,allowDangerousTypes=true

# Runs a command with the control plane's programs in KUBEBUILDER_ASSETS.
WITH_CONTROL_PLANE = assets=$$(sh internal/tools/control-plane.sh "$(BIN)" $(KUBERNETES_VERSION)) && KUBEBUILDER_ASSETS=$$assets

.PHONY: test race explore lint generate check-generated bench

test: ## Run every test, those on a real API server included.
	$(WITH_CONTROL_PLANE) go test -timeout 30m ./...

race: ## Run the concurrent packages under the race detector.
	$(WITH_CONTROL_PLANE) go test -race -timeout 30m $(RACE_PACKAGES)

explore: ## Run 50,000 fault schedules or more, and add up the counts.
	@GOGC=400 go test -timeout 2h -v -run '^TestExplore' $(EXPLORE_PACKAGES) -effort $(EFFORT) | awk ' \
		$$2 == "explored:" { n++; s += $$3; w += $$5; p += $$7; l += $$9; o += $$12; next } \
		/^FAIL/ { failed = 1 } !/^=== / { print; fflush() } \
		END { printf "%d scenarios: %d schedules, %d writes, %d stops, %d lost replies, %d old views\n", n, s, w, p, l, o; exit failed || !n }'

lint: $(BIN)/golangci-lint ## Type-check and lint all code.
	go build ./...
	go vet ./...
	GOLANGCI_LINT_CACHE=$(BIN)/lint-cache $(BIN)/golangci-lint run ./...

generate: $(BIN)/controller-gen ## Write deep copies and CRDs.
	$(BIN)/controller-gen object $(CRD_OPTIONS) paths=./types/... output:crd:dir=types/crds
	$(BIN)/controller-gen object $(CRD_OPTIONS) paths=./examples/dboperator/api output:crd:dir=examples/dboperator/api

check-generated: ## Fail if a generated file or go.mod is out of date.
	@sums() { find . -name 'zz_generated.*' -o -path './types/crds/*.yaml' -o -path './examples/dboperator/api/*.yaml' | sort | xargs cksum; }; \
	before=$$(sums) && $(MAKE) generate && [ "$$before" = "$$(sums)" ] || { echo "generated files were out of date: commit the result of make generate"; exit 1; }
	go mod tidy -diff

bench: ## Run the benchmarks.
	$(WITH_CONTROL_PLANE) go test -run '^$$' -bench . -benchmem -p 1 -timeout 30m ./...
	go -C internal/tools/peers test -run '^$$' -bench . -benchmem

$(BIN)/controller-gen: internal/tools/generate/go.mod
	go -C internal/tools/generate build -o $@ sigs.k8s.io/controller-tools/cmd/controller-gen

$(BIN)/golangci-lint: internal/tools/lint/go.mod
	go -C internal/tools/lint build -o $@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
