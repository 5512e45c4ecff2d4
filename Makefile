# Run `make demo` to see Transit work, `make test` to test it, and `make install` to install it.
PREFIX ?= /usr/local
RELEASE := .build/optimized
TRANSIT := $(RELEASE)/release/transit
BUILD_RELEASE = swift build -c release --scratch-path $(RELEASE) $$(Scripts/release-flags "$(CURDIR)/.build/link" $(SYSROOT))
STRICT := -Xswiftc -warnings-as-errors --explicit-target-dependency-import-check error
SWIFT_FILES := Package.swift Sources Tests $(wildcard Examples/*/Package.swift Examples/*/Sources)
SHELL_FILES := .ci/run $(wildcard Scripts/*) $(wildcard Examples/*.sh) packaging/git-transit packaging/action/install packaging/action/check
ASSETS := Sources/TransitWeb/Assets
ESLINT := NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs /usr/bin/eslint --no-eslintrc -f unix -c .ci/eslint.json
# The tests start tens of thousands of processes. The optimised harness, and sandboxes in memory, make that quicker.
QUICKLY = HARNESS="$(CURDIR)/$(RELEASE)/release/transit-harness" SANDBOXES="$$(Scripts/memory-folder)"
ifdef OPTIMIZED
TEST_SWIFT := TRANSIT_QUICK_TESTS=1 swift
TEST_BUILD := -c release --scratch-path .build/quick -debug-info-format none -Xswiftc -enable-testing -Xswiftc -assert-config -Xswiftc Debug
else
TEST_SWIFT := swift
endif
TEST_PRODUCTS = $$(swift build --show-bin-path $(TEST_BUILD))
VENV := .build/venv
OLD_MCP_VENV := .build/venv-old-mcp
EXAMPLES := .build/examples
INSTALLED := bin/transit bin/git-transit share/man/man1/transit.1 share/man/man1/git-transit.1 \
	share/bash-completion/completions/transit share/bash-completion/completions/git-transit \
	share/zsh/site-functions/_transit share/fish/vendor_completions.d/transit.fish

.PHONY: build packages test-packages test-build harness demo test examples integration-tools test-integration lint format docs api-docs \
	bench soak mutants fuzz asan install uninstall dist-tools dist clean

build: packages
	$(BUILD_RELEASE) --product transit

packages:
	@Scripts/need git gcc g++ pkg-config libgit2-dev libsqlite3-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libevent-dev
	@Scripts/need libcurl4-openssl-dev libminizip-dev libexpat1-dev

demo: build
	PATH="$(CURDIR)/$(RELEASE)/release:$$PATH" Examples/demo.sh

test-packages: packages
	@Scripts/need bubblewrap openssh-client procps strace taskwarrior jq

test-build: test-packages
	$(TEST_SWIFT) build --build-tests $(TEST_BUILD) $(STRICT)

harness: build
	$(BUILD_RELEASE) --product transit-harness

test: test-build $(if $(OPTIMIZED),harness)
	$(if $(OPTIMIZED),$(QUICKLY)) $(TEST_SWIFT) test --skip-build --disable-xctest $(TEST_BUILD)

examples: $(EXAMPLES)/ready

# All that the integration tests need to fetch.
integration-tools: dist-tools $(VENV)/ready $(OLD_MCP_VENV)/ready
	@Scripts/need chromium fonts-dejavu-core jq zsh fish man-db curl systemd patchelf pipx ruby
	@Scripts/fetch-servers .build/tools

test-integration: integration-tools examples dist
	$(VENV)/bin/pytest -q -p no:cacheprovider -n 4 --dist loadfile --durations=15 Tests/Integration

$(EXAMPLES)/ready: Package.swift $(shell find Sources $(wildcard Examples/*/Sources Examples/*/Package.swift) -type f) | packages
	Scripts/build-examples $(@D)

$(VENV)/ready: Tests/Integration/requirements.txt
$(OLD_MCP_VENV)/ready: Tests/Integration/requirements-old-mcp.txt
$(VENV)/ready $(OLD_MCP_VENV)/ready:
	@Scripts/need python3-venv
	python3 -m venv $(@D)
	$(@D)/bin/pip install -q -r $<
	@touch $@

lint: $(VENV)/ready
	@Scripts/need shellcheck eslint node-typescript
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)
	! grep -rnE --include='*.swift' '\\[A-Za-z]*\.[A-Za-z0-9.]+\?[.[]' $(SWIFT_FILES) || { echo 'Use a closure for this key path: see CONTRIBUTING.md.'; exit 1; }
	shellcheck $(SHELL_FILES)
	$(VENV)/bin/ruff check --no-cache --line-length 120 Tests/Integration Tests/Bench
	$(VENV)/bin/ruff format --no-cache --line-length 120 --check Tests/Integration Tests/Bench
	$(ESLINT) $(ASSETS)
	grep -hv '^import ' $(ASSETS)/*.js | $(ESLINT) --stdin
	/usr/bin/tsc --allowJs --checkJs --noEmit --strict --target es2020 --skipLibCheck $(ASSETS)/*.js
	cc -Wall -Wextra -Werror -fsyntax-only packaging/*.c Sources/CTransitLibgit2/*.c Sources/CTransitSystem/shim.h Sources/CTransitCurl/shim.h
	cc -Wall -Werror -fsyntax-only Sources/CTransitWorkbook/shim.h

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

docs: test-build
	"$(TEST_PRODUCTS)/transit" __manual markdown > docs/commands.md

api-docs: test-build
	Scripts/api-docs "$(TEST_PRODUCTS)" .build/api-docs

bench: build $(VENV)/ready
	@Scripts/need taskwarrior time chromium curl jq
	$(BUILD_RELEASE) --product transit-bench
	$(RELEASE)/release/transit-bench $(TRANSIT) $(SCENARIOS)
	$(if $(filter browser,$(or $(SCENARIOS),browser)),$(VENV)/bin/python Tests/Bench/browser.py $(TRANSIT))
	$(if $(filter team,$(or $(SCENARIOS),team)),$(VENV)/bin/python Tests/Bench/team.py $(TRANSIT))

soak: test-build harness
	$(BUILD_RELEASE) --product transit-merge-soak
	$(RELEASE)/release/transit-merge-soak $${SOAK_MERGES:-1000000}
	SOAK_OPERATIONS=$${SOAK_OPERATIONS:-50000} SOAK_PLANNING=$${SOAK_PLANNING:-15000} SOAK_SHARED=$${SOAK_SHARED:-10000} \
		SOAK_WORKFLOW=$${SOAK_WORKFLOW:-2000} SOAK_CLAIMS=$${SOAK_CLAIMS:-2000} FLEET_CLONES=8 FLEET_TASKS=200 RUN_TASKS=100 KILLS=300 RACE_MUTATIONS=500 CACHE_ROUNDS=700 $(QUICKLY) \
		$(TEST_SWIFT) test --skip-build --disable-xctest $(TEST_BUILD) --filter 'SimulationTests|FleetTests|killsAtRandom|mutationsRacing|answersAlwaysEqual'

mutants:
	Scripts/mutants

fuzz: packages
	Scripts/fuzz $(PARSERS)

asan: test-build
	Scripts/asan

install: build
	Scripts/stage $(TRANSIT) "$(DESTDIR)$(PREFIX)"

uninstall:
	for file in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done

dist-tools: packages
	@Scripts/need python3-wheel perl
	@Scripts/fetch-sysroot .build/tools/sysroot > /dev/null

# SwiftPM does not see that the C library has changed, so the executable is removed to have it linked again.
dist: dist-tools
	rm -f $(TRANSIT)
	root=$$(Scripts/fetch-sysroot .build/tools/sysroot) && $(MAKE) build SYSROOT="$$root"
	Scripts/package $(TRANSIT) .build/dist

clean:
	rm -rf .build
