site_name: featurealg
theme:
  name: readthedocs
nav:
  - index.md
  - Guide:
      - tutorial.md
      - measures.md
      - search.md
      - laws.md
      - extending.md
      - sentences.md
      - own-data.md
      - corpora.md
      - clusters.md
      - evaluation.md
      - ranking.md
      - answers.md
  - Figures:
      - results.md
      - results-ranking.md
      - results-answers.md
      - benchmarks.md
  - Reference:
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
