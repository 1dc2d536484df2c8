# Needs Python 3.11+ and Rust. Everything else is installed into .venv.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
export VIRTUAL_ENV := $(VENV)
export PYO3_PYTHON := $(BIN)/python
unexport CONDA_PREFIX

# `make test EXTRAS=all` also installs every optional library, and then no test may be skipped.
EXTRAS ?=
ALL_EXTRAS := openspiel,pettingzoo,gymnasium,ray,png,sb3,web
TRAINING := --manifest-path training/Cargo.toml
# The tools that build the wheels: a Rust that knows Arm too, maturin and zig.
CROSS := $(CURDIR)/target/cross

.PHONY: run test lint bench build tools extras wheels test-wheels

run: build
	@"$(BIN)/colorcore" rollout --games 1000000

test: lint
	cargo test --locked -p colorcore
	cargo test --locked $(TRAINING) --target-dir target
	"$(BIN)/python" -m pytest -n auto --maxprocesses 4 $(if $(EXTRAS),--forbid-skips)

# The source archive and the Linux wheels, into dist/. Needs x86-64 Linux and micromamba.
wheels: target/cross/ready
	PATH="$(CROSS)/rust/bin:$$PATH" "$(CROSS)/venv/bin/python" -m tools.wheels

# Tests what `make wheels` has built.
test-wheels: tools
	"$(BIN)/python" -m pip install --quiet --group packaging
	"$(BIN)/python" -m pytest tests/packaging -m packaging --forbid-skips -n 2 --dist loadfile

lint: tools build $(if $(EXTRAS),extras)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/mypy" $(if $(EXTRAS),python/colorcore tools examples benches/chart.py benches/endgames.py benches/strength.py benches/levels.py benches/reviews.py benches/table.py benches/tuning.py)
	"$(BIN)/python" -m mypy.stubtest colorcore._native
	cargo fmt --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo fmt --check $(TRAINING)
	cargo clippy --locked $(TRAINING) --target-dir target --all-targets -- -D warnings

bench: tools build extras
	"$(BIN)/python" -m pip install --quiet --group bench
	mkdir -p .benchmarks
	"$(BIN)/python" -m pytest benches --benchmark-json .benchmarks/last.json

# Even with --quiet, maturin and pip report each step, so their words are shown only on a failure.
build: .venv/ready
	@echo "Building colorcore. The first time takes a few minutes." >&2
	@"$(BIN)/maturin" develop --release --locked --quiet >.venv/build.log 2>&1 \
		|| { cat .venv/build.log >&2; exit 1; }

tools: .venv/ready
	"$(BIN)/python" -m pip install --quiet --group test

extras: build
	"$(BIN)/maturin" develop --release --locked --quiet --extras $(ALL_EXTRAS)
	"$(BIN)/python" -m pip install --quiet --group extras

.venv/ready:
	@$(PYTHON) -m venv .venv
	@"$(BIN)/python" -m pip install --quiet --disable-pip-version-check "pip>=25.1" "maturin>=1.9.4,<2"
	@touch $@

target/cross/ready:
	micromamba create --quiet --yes --prefix "$(CROSS)/rust" --override-channels \
		--channel conda-forge rust=1.94 rust-std-aarch64-unknown-linux-gnu
	$(PYTHON) -m venv "$(CROSS)/venv"
	"$(CROSS)/venv/bin/python" -m pip install --quiet "maturin>=1.16,<2" "ziglang==0.17.*"
	@touch $@
