site_name: featurealg
theme:
  name: readthedocs
nav:
  - index.md
  - Sets:
      - sets.md
      - search.md
      - own-data.md
  - Words:
      - tutorial.md
      - ranking.md
      - corpora.md
      - clusters.md
  - Sentences and documents:
      - sentences.md
      - documents.md
      - answers.md
  - Research:
      - measures.md
      - laws.md
      - extending.md
      - evaluation.md
      - results.md
  - Reference:
      - benchmarks.md
      - api.md
      - architecture.md
validation:
  omitted_files: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options:
              warn_unknown_params: false
              warn_missing_types: false
            heading_level: 3
            merge_init_into_class: true
            show_bases: false
            show_root_heading: true
            show_source: false
