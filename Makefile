# Needs Python 3.11+ and Rust. Everything else is installed into .venv.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
export VIRTUAL_ENV := $(VENV)
export PYO3_PYTHON := $(BIN)/python
unexport CONDA_PREFIX

# pip installs only the locked versions. The tests of the floors must not inherit this.
LOCKED := PIP_CONSTRAINT=constraints.txt
INSTALL := $(LOCKED) "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
DEVELOP := $(LOCKED) "$(BIN)/maturin" develop --release --locked --quiet
PYTEST := "$(BIN)/python" -m pytest -n auto --maxprocesses 4
ALL_EXTRAS := openspiel,pettingzoo,gymnasium,numba,ray,png,sb3,web
UNTYPED := benches/test_% benches/conftest.py benches/rivals.py benches/%_hex.py
TRAINING := --manifest-path training/Cargo.toml
# The tools that build the wheels: a Rust that knows Arm too, maturin and zig; and actionlint.
CROSS := $(CURDIR)/target/cross

.PHONY: run test test-rest lint docs bench build tools extras lock wheels test-wheels

run: build
	@"$(BIN)/colorcore" rollout --games 1000000

test: lint
	cargo test --locked -p colorcore
	cargo test --locked $(TRAINING) --target-dir target
	$(PYTEST) --write-passed=.venv/passed.txt

# Follows `make test`, and runs what that left out: the long tests, and those that need an extra.
test-rest: tools extras
	"$(BIN)/mypy" python/colorcore tools examples $(filter-out $(UNTYPED),$(wildcard benches/*.py))
	$(PYTEST) -m "not packaging" --deselect-passed=.venv/passed.txt --forbid-skips

# The source archive and the Linux wheels, into dist/. Needs x86-64 Linux and micromamba.
wheels: target/cross/ready
	PATH="$(CROSS)/rust/bin:$$PATH" "$(CROSS)/venv/bin/python" -m tools.wheels

# Tests what `make wheels` has built, and checks the workflow that builds a release's wheels.
test-wheels: tools target/cross/ready
	PATH="$(CROSS)/rust/bin:$$PATH" actionlint
	$(INSTALL) --group packaging
	"$(BIN)/python" -m pytest tests/packaging -m packaging --forbid-skips -n 2 --dist loadfile

lint: tools build
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/mypy"
	"$(BIN)/python" -m mypy.stubtest colorcore._native --allowlist tests/stubtest.txt --ignore-unused-allowlist
	cargo fmt --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo fmt --check $(TRAINING)
	cargo clippy --locked $(TRAINING) --target-dir target --all-targets -- -D warnings

# The manual, into site/. mkdocstrings finds ruff on the PATH, and formats the signatures with it.
docs: .venv/ready
	$(INSTALL) --group docs
	PATH="$(BIN):$$PATH" zensical build --strict --clean

bench: tools extras
	$(INSTALL) --group bench
	mkdir -p .benchmarks
	"$(BIN)/python" -m pytest benches --benchmark-json .benchmarks/last.json
	"$(BIN)/python" -m benches.policies --chart docs/images/policies.png

# Even with --quiet, maturin and pip report each step, so their words are shown only on a failure.
build: .venv/ready
	@echo "Building colorcore. The first time takes a few minutes." >&2
	@$(DEVELOP) >.venv/build.log 2>&1 || { cat .venv/build.log >&2; exit 1; }

tools: .venv/ready
	$(INSTALL) --group test

extras: .venv/ready
	$(DEVELOP) --extras $(ALL_EXTRAS)
	$(INSTALL) --group extras

# Keeps the locked versions that still fit. `make lock UPGRADE=--upgrade` takes the newest.
lock: .venv/ready
	"$(BIN)/python" -m pip install --quiet --group packaging
	"$(BIN)/uv" pip compile --quiet --system-certs --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --output-file constraints.txt $(UPGRADE) \
		pyproject.toml --all-extras --group build --group test --group extras --group docs --group packaging

.venv/ready: constraints.txt
	@$(PYTHON) -m venv .venv
	@$(INSTALL) pip maturin
	@touch $@

target/cross/ready:
	micromamba create --quiet --yes --prefix "$(CROSS)/rust" --override-channels \
		--channel conda-forge rust=1.94 rust-std-aarch64-unknown-linux-gnu actionlint
	$(PYTHON) -m venv "$(CROSS)/venv"
	$(LOCKED) "$(CROSS)/venv/bin/python" -m pip install --quiet maturin "ziglang==0.17.*"
	@touch $@
