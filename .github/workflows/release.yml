# A tag such as v0.2.0 builds the source archive, and the wheels from it, and attaches them to a release.
# Started by hand from a branch, it only builds and checks them. See CONTRIBUTING.md.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: ls "dist/colorcore-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v6
        with:
          name: source
          path: dist
          if-no-files-found: error

  wheel:
    needs: source
    strategy:
      fail-fast: false
      matrix:
        # Each runner can run the wheel that it builds.
        system:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          # GitHub's Intel Macs end in August 2027, so Rosetta runs this wheel.
          - { runner: macos-15, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
        # The first gives the abi3 wheel, which free-threaded Python refuses.
        python: ["3.11", "3.14t"]
    runs-on: ${{ matrix.system.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          # The wheel is built from the archive alone. The checkout gives its tests.
          sparse-checkout: tests
      - uses: actions/download-artifact@v7
        with:
          name: source
          path: archive
      - name: Unpack the source archive
        run: |
          mkdir source
          tar -xzf archive/colorcore-*.tar.gz -C source --strip-components 1
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: source
          target: ${{ matrix.system.target }}
          # Linux only: built against glibc 2.17.
          manylinux: "2014"
          args: >-
            --release --locked --out dist
            ${{ matrix.python == '3.14t' && '--interpreter python3.14t' || '' }}
      - name: Take a Python for Intel, since that of setup-python does not start under Rosetta
        if: matrix.system.target == 'x86_64-apple-darwin'
        run: |
          python -m pip install --constraint constraints.txt uv
          python -m uv venv --seed --python cpython-${{ matrix.python }}-macos-x86_64 intel
          echo "$PWD/intel/bin" >> "$GITHUB_PATH"
      - name: Check the wheel against the test vectors, and under threads
        run: |
          python -m pip install --constraint constraints.txt source/dist/*.whl pytest
          python -m pytest --noconftest tests/reference/test_vectors.py tests/test_import.py \
            tests/engine/test_sharing.py
          colorcore rollout --games 100000
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.system.target }}-${{ matrix.python }}
          path: source/dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Attach the files to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          early=false
          if [[ $GITHUB_REF_NAME =~ (a|b|rc|dev)[0-9] ]]; then early=true; fi
          if gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1; then
            gh release edit "$GITHUB_REF_NAME" --prerelease="$early"
            gh release upload "$GITHUB_REF_NAME" dist/* --clobber
          else
            gh release create "$GITHUB_REF_NAME" dist/* --prerelease="$early" \
              --verify-tag --generate-notes
          fi

  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      # Trusted publishing: no token is stored.
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
