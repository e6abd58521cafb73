# Charts, images and releases. The hack module is outside the workspace.
HACK := GOWORK=off go -C hack

.PHONY: generate-charts

generate-charts: ## Write each chart's values.yaml, schema, README and version
	$(HACK) run ./chartgen $(OPERATORS)
