# Tools and the control plane are installed into BIN, which git ignores.
BIN ?= $(CURDIR)/.bin
KUBERNETES_VERSION := 1.34.3
# The newest libraries that make test-newest tries; go.mod has the oldest. They need Go 1.26.
NEWEST := sigs.k8s.io/controller-runtime@v0.25.3 \
	$(foreach name,api apiextensions-apiserver apimachinery client-go component-helpers,k8s.io/$(name)@v0.37.2)
# The modules under internal/tools that hold code of ours.
TOOL_MODULES := internal/tools/api internal/tools/peers
# The packages that start goroutines or promise to be safe for concurrent use.
RACE_PACKAGES := ./plan/driver ./workflow/cue/...
# How many writes make explore gives each scenario; see docs/testing.md.
EFFORT ?= 90000
FUZZ_TIME ?= 10s
# In reverse order, since workflow/application takes longest and so should start first.
EXPLORE_PACKAGES ?= $(shell grep -rl --include='*_test.go' --exclude-dir=.bin 'exploretest.Run' . | sed 's,/[^/]*$$,,' | sort -ru)
CRD_OPTIONS := crd:generateEmbeddedObjectMeta=true,allowDangerousTypes=true

# Runs a command with the control plane's programs in KUBEBUILDER_ASSETS.
WITH_CONTROL_PLANE = assets=$$(sh internal/tools/control-plane.sh "$(BIN)" $(KUBERNETES_VERSION)) && KUBEBUILDER_ASSETS=$$assets

.PHONY: test test-node test-newest race explore fuzz lint generate check-generated check-api api-baseline bench

test: ## Run every test, those on a real API server included.
	@# The installation test works offline, and needs more of the module graph than a build fetches.
	go mod download
	$(WITH_CONTROL_PLANE) TEST_INSTALL=true go test -timeout 30m ./...

test-node: ## Run the manager against real kubelets and containers, in QEMU guests.
	node=$$(sh internal/tools/node.sh "$(BIN)") && $(WITH_CONTROL_PLANE) NODE_ASSETS=$$node \
		go test -v -count=1 -parallel 4 -timeout 45m ./internal/test/e2e/node

test-newest: ## Build everything on the newest libraries, and run the tests but for e2e and fault schedules.
	mkdir -p $(BIN)/newest && cp go.mod go.sum $(BIN)/newest
	go get -modfile=$(BIN)/newest/go.mod $(NEWEST)
	$(WITH_CONTROL_PLANE) && export KUBEBUILDER_ASSETS GOFLAGS="$$(go env GOFLAGS) -mod=mod -modfile=$(BIN)/newest/go.mod" && \
		go vet ./... && go test -timeout 30m -skip '^TestExplore' $$(go list ./... | grep -v /internal/test/e2e/)

race: ## Run the concurrent packages under the race detector.
	$(WITH_CONTROL_PLANE) go test -race -timeout 30m $(RACE_PACKAGES)

explore: ## Run 50,000 fault schedules or more, and add up the counts.
	@GOGC=400 go test -timeout 2h -v -run '^TestExplore' $(EXPLORE_PACKAGES) -effort $(EFFORT) | awk ' \
		$$2 == "explored:" { n++; s += $$3; w += $$5; p += $$7; l += $$9; o += $$12; v += $$15; next } \
		/^FAIL/ { failed = 1 } !/^=== / { print; fflush() } \
		END { printf "%d scenarios: %d schedules, %d writes, %d stops, %d lost replies, %d old views, %d slow passes\n", n, s, w, p, l, o, v; exit failed || !n }'

fuzz: ## Run each fuzz target for FUZZ_TIME.
	@grep -rHo --include='*_test.go' --exclude-dir=.bin '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		echo "$$name"; go test "$${file%/*}" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 100x || exit 1; \
	done

lint: $(BIN)/golangci-lint ## Type-check and lint all code.
	go build ./...
	for module in . $(TOOL_MODULES); do \
		(cd $$module && go vet ./... && GOLANGCI_LINT_CACHE=$(BIN)/lint-cache $(BIN)/golangci-lint run ./...) || exit 1; \
	done

generate: $(BIN)/controller-gen ## Write deep copies and CRDs.
	$(BIN)/controller-gen object $(CRD_OPTIONS) paths=./types/... output:crd:dir=types/crds
	go run ./internal/tools/schemas types types/crds
	$(BIN)/controller-gen object $(CRD_OPTIONS),maxDescLen=0 paths=./examples/dboperator/api output:crd:dir=examples/dboperator/api

check-generated: ## Fail if a generated file or go.mod is out of date.
	@sums() { find . -name 'zz_generated.*' -o -path './types/crds/*.yaml' -o -path './examples/dboperator/api/*.yaml' | sort | xargs cksum; }; \
	before=$$(sums) && $(MAKE) generate && [ "$$before" = "$$(sums)" ] || { echo "generated files were out of date: commit the result of make generate"; exit 1; }
	for module in . $(TOOL_MODULES); do go -C $$module mod tidy -diff || exit 1; done

check-api: ## Fail if the exported API differs from its baseline.
	go -C internal/tools/api test .
	go -C internal/tools/api run . ../../.. baseline.gz

api-baseline: ## Record additions to the exported API. With FORCE=1, incompatible changes too.
	go -C internal/tools/api run . -write $(if $(filter 1,$(FORCE)),-force) ../../.. baseline.gz

bench: ## Run the benchmarks.
	$(WITH_CONTROL_PLANE) go test -run '^$$' -bench . -benchmem -p 1 -timeout 30m ./...
	go -C internal/tools/peers test -run '^$$' -bench . -benchmem

$(BIN)/controller-gen: internal/tools/generate/go.mod
	go -C internal/tools/generate build -o $@ sigs.k8s.io/controller-tools/cmd/controller-gen

$(BIN)/golangci-lint: internal/tools/lint/go.mod
	go -C internal/tools/lint build -o $@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
