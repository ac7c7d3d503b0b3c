export CONCORD_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/concord
export PATH := $(CONCORD_TOOLS)/rust-1.96.0/bin:$(CONCORD_TOOLS)/tools/bin:$(PATH):$(CONCORD_TOOLS)/node/bin:$(CONCORD_TOOLS)/postgres/bin

# Through a shell, so that even an old make finds commands on the PATH above.
SHELL := /usr/bin/env bash

.PHONY: run build dev test test-exports lint format coverage tools test-tools

run: build
	target/release/concord

build: tools
	cargo leptos build --release --precompress

dev: tools
	cargo leptos watch

test: lint build
	scripts/with-postgres cargo test --locked
	cd end2end && npx playwright test

# Needs pdflatex; Rscript with irr and psych; python3 with statsmodels, krippendorff and pingouin.
test-exports: tools
	cargo test --locked --test suite other_programs -- --ignored

lint: test-tools
	cargo fmt --check
	leptosfmt --check --quiet src
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --lib --no-default-features --features hydrate --target wasm32-unknown-unknown -- -D warnings
	cd end2end && npx biome ci . ../public/*.js && npx tsc

format: test-tools
	cargo fmt
	leptosfmt --quiet src
	cd end2end && npx biome check --write . ../public/*.js

coverage: tools
	cargo run --release --example coverage

tools:
	@scripts/setup build

test-tools:
	@scripts/setup test
