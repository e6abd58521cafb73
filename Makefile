SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
MAKEFLAGS += --no-print-directory

ALL_OPERATORS := $(notdir $(wildcard operators/*))
OPERATORS ?= $(ALL_OPERATORS)
comma := ,
override OPERATORS := $(subst $(comma), ,$(OPERATORS))
UNIT_MODULES := pkg $(addprefix operators/,$(ALL_OPERATORS))
MODULES := $(UNIT_MODULES) e2e hack hack/capi

export PATH := $(CURDIR)/.tools/bin:$(PATH)
# A cache shared between checkouts would report findings under the paths of another.
export GOLANGCI_LINT_CACHE ?= $(CURDIR)/.tools/lint-cache

ifneq ($(filter-out $(ALL_OPERATORS),$(OPERATORS)),)
$(error no operator is named $(filter-out $(ALL_OPERATORS),$(OPERATORS)); choose from $(ALL_OPERATORS))
endif

.PHONY: help tools build generate lint verify tidy test test-unit test-e2e test-capi test-faults bench demo up

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /|/' | awk -F'|' '{printf "  %-16s %s\n", $$1, $$2}'
	@echo
	@echo '  OPERATORS="a b"       limits build, demo, up, bench and images to those operators'
	@echo '  UPSTREAM_CRDS=FOLDER  uses the real CRDs in FOLDER in place of stand-ins'

tools: ## Put kube-apiserver, etcd, kubectl and helm in .tools/bin
	@hack/tools.sh kube-apiserver etcd kubectl helm

build: ## Build the operators into bin/
	@for operator in $(OPERATORS); do \
		echo "Building bin/$$operator"; \
		(cd operators/$$operator && go build -o ../../bin/$$operator .); \
	done

# The program is built first, and run directly, so that it gets Ctrl-C itself.
demo: tools build ## Show each operator at work on a local API server
	@echo "Building the demo" && go build -o bin/demo ./e2e/demo
	@exec bin/demo $(OPERATORS)

up: tools build ## Run the demo and leave its cluster up until Ctrl-C
	@echo "Building the demo" && go build -o bin/demo ./e2e/demo
	@exec bin/demo --stay $(OPERATORS)

test: test-unit test-e2e test-ship ## Run the unit tests, the e2e suites and a sample of the faults

test-unit: ## Run the unit tests with the race detector
	go test -race $(addprefix ./,$(addsuffix /...,$(UNIT_MODULES)))

# e2e/capi and e2e/pods need more than an API server, and have targets of their own.
test-e2e: tools ## Run the suites against a real API server
	@$(MAKE) build OPERATORS="$(ALL_OPERATORS)"
	go test -count=1 -p 2 -parallel 8 -timeout 30m $$(go list ./e2e/... | grep -vE '/e2e/(capi|pods)(/|$$)')

test-capi: tools ## Run the suite beside Cluster API's real managers
	@hack/tools.sh kube-controller-manager cluster-api
	@$(MAKE) build OPERATORS="$(ALL_OPERATORS)"
	go test -count=1 -parallel 8 -timeout 30m ./e2e/capi

test-faults: tools ## Run every scenario under every fault
	FAULTS=all go test -count=1 -v -timeout 3h -run TestFaults ./e2e/fault

bench: tools build ## Measure each operator beside its peer or its limit; BENCH_FLAGS=--help for options
	@go build -o bin/bench ./e2e/bench
	@exec bin/bench $(BENCH_FLAGS) $(OPERATORS)

generate: generate-code generate-charts ## Regenerate the CRD and the charts' values, schemas and READMEs

.PHONY: generate-code
generate-code:
	@hack/tools.sh controller-gen
	go generate ./operators/crd-upgrade/...

tidy: ## Tidy every module
	@for module in $(MODULES); do (cd $$module && GOWORK=off go mod tidy); done

lint: lint-ship ## Run go vet and golangci-lint on all code
	@hack/tools.sh golangci-lint
	go vet work
	golangci-lint run $(addprefix ./,$(addsuffix /...,$(UNIT_MODULES) e2e))
	cd hack && export GOWORK=off && go vet ./... && golangci-lint run ./...

verify: ## Check that generated files are current, modules are tidy and each operator builds alone
	@before=$$(git ls-files -zco --exclude-standard | xargs -0 cksum 2>/dev/null || true); \
	$(MAKE) generate; \
	diff <(echo "$$before") <(git ls-files -zco --exclude-standard | xargs -0 cksum 2>/dev/null) || \
		{ echo "Generated files were out of date; commit what make generate wrote." >&2; exit 1; }
	@for module in $(MODULES); do echo "Checking that $$module is tidy"; (cd $$module && GOWORK=off go mod tidy -diff); done
	GOWORK=off $(MAKE) build OPERATORS="$(ALL_OPERATORS)"

include hack/ship.mk
