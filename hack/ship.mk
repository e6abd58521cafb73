# Charts, images and releases. The hack module is outside the workspace.
HACK := GOWORK=off go -C hack
ARCHITECTURES ?= amd64 arm64
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
PUBLISH = $(HACK) run ./publish -architectures '$(ARCHITECTURES)'
# The commit of 0.1.0, which make test-cluster upgrades from.
RELEASED := 35c94da
RELEASED_SOURCE := dist/released-source

.PHONY: generate-charts dist images images-released push lint-ship test-ship test-cluster

generate-charts: ## Write each chart's values.yaml, schema, README and version
	$(HACK) run ./chartgen $(OPERATORS)

dist: ## Write archives of the commands, and checksums, to dist/ (PLATFORMS="darwin/arm64")
	$(HACK) run ./publish -dist -platforms '$(PLATFORMS)' $(OPERATORS)

images: ## Write image archives and packaged charts to dist/ (ARCHITECTURES="amd64 arm64")
	@hack/tools.sh helm
	$(PUBLISH) $(OPERATORS)

# The commit builds itself, with its hash after each version so that a node can hold both images.
images-released: ## Write the released commit's image archives and charts to dist/released/
	@hack/tools.sh helm
	@git cat-file -e '$(RELEASED)^{commit}' || { echo "Commit $(RELEASED) is not in this clone; run git fetch --unshallow." >&2; exit 1; }
	rm -rf $(RELEASED_SOURCE) dist/released
	mkdir -p $(RELEASED_SOURCE)
	git archive $(RELEASED) | tar -x -C $(RELEASED_SOURCE)
	ln -s '$(CURDIR)/.tools' $(RELEASED_SOURCE)/.tools
	@for file in $(RELEASED_SOURCE)/operators/*/VERSION; do version=$$(cat $$file); echo "$$version-$(RELEASED)" >$$file; done
	$(MAKE) -C $(RELEASED_SOURCE) generate-charts images ARCHITECTURES='$(ARCHITECTURES)'
	mv $(RELEASED_SOURCE)/dist dist/released
	rm -rf $(RELEASED_SOURCE)

push: ## Push images and charts to REGISTRY=HOST/PATH
	$(if $(REGISTRY),,$(error set REGISTRY, as in: make push REGISTRY=registry.example.com/fleetops))
	@hack/tools.sh helm
	$(PUBLISH) -registry '$(REGISTRY)' $(OPERATORS)

lint-ship: ## Lint the workflows and the charts
	@hack/tools.sh actionlint helm
	.tools/bin/actionlint .github/workflows/*.yaml
	.tools/bin/helm lint --strict --quiet $(addprefix charts/,$(OPERATORS) fleetops)

# The tests read the rest of the checkout through other programs, which the test cache cannot see.
test-ship: ## Test the chart generator, the alerts, the images, the archives and pushing
	@hack/tools.sh helm promtool
	$(HACK) test -count=1 -timeout 30m ./...

# The tests mostly wait, so more of them run at once than there are cores.
test-cluster: ## Run the images in the throwaway cluster that KUBECONFIG names; see docs/testing.md
	@hack/tools.sh helm kubectl
	go test -count=1 -v -parallel 16 -timeout 30m ./e2e/pods
