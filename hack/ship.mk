# Charts, images and releases. The hack module is outside the workspace.
HACK := GOWORK=off go -C hack
ARCHITECTURES ?= amd64 arm64
PUBLISH = $(HACK) run ./publish -architectures '$(ARCHITECTURES)'

.PHONY: generate-charts images push lint-ship test-ship

generate-charts: ## Write each chart's values.yaml, schema, README and version
	$(HACK) run ./chartgen $(OPERATORS)

images: ## Write image archives and packaged charts to dist/ (ARCHITECTURES="amd64 arm64")
	@hack/tools.sh helm
	$(PUBLISH) $(OPERATORS)

push: ## Push images and charts to REGISTRY=HOST/PATH
	$(if $(REGISTRY),,$(error set REGISTRY, as in: make push REGISTRY=registry.example.com/fleetops))
	@hack/tools.sh helm
	$(PUBLISH) -registry '$(REGISTRY)' $(OPERATORS)

lint-ship: ## Lint the workflows and the charts
	@hack/tools.sh actionlint helm
	.tools/bin/actionlint .github/workflows/*.yaml
	.tools/bin/helm lint --strict --quiet $(addprefix charts/,$(OPERATORS))

# The tests read the rest of the checkout through other programs, which the test cache cannot see.
test-ship: ## Test the chart generator, the images and pushing
	@hack/tools.sh helm
	$(HACK) test -count=1 -timeout 30m ./...
