# `make docs` builds the manual into site/ with Zensical, the successor of Material for MkDocs.
# A broken link or anchor fails the build. Links cannot leave docs/, so name other files by their path.
site_name: colorcore

nav:
  - Home: index.md
  - tutorial.md
  - Guides:
      - guides/rollouts.md
      - guides/search.md
      - guides/training.md
      - guides/selfplay.md
      - guides/comparing.md
      - guides/playing.md
      - guides/tracking.md
      - guides/reviewing.md
  - Reference:
      - reference/rules.md
      - reference/installing.md
      - Python API:
          - reference/api/index.md
          - reference/api/games.md
          - reference/api/rollouts.md
          - reference/api/batches.md
          - reference/api/bots.md
          - reference/api/runs.md
          - reference/api/tables.md
          - reference/api/adapters.md
          - reference/api/errors.md
      - reference/command.md
      - reference/encodings.md
      - reference/features.md
      - reference/policies.md
      - reference/environments.md
      - reference/openspiel.md
      - reference/records.md
      - reference/runs.md
      - reference/folders.md
      - reference/programs.md
      - reference/table.md
      - reference/reviews.md
      - reference/limits.md
  - How it works:
      - internals/architecture.md
      - internals/bots.md
      - internals/network.md
      - internals/benchmarks.md

theme:
  font: false # The default fonts are loaded from another site.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal, accent: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal, accent: teal }

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            allow_inspection: false # It reads the sources, so nothing has to be built first.
            docstring_section_style: list
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true
