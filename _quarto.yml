# The site. `make docs` copies these settings into nbs/, where their paths start.
project:
  type: website
  output-dir: _docs
  resources: [site.js]

format:
  html:
    theme: [default, styles.scss]
    toc: true
    toc-depth: 2
    highlight-style: a11y
    code-copy: true
    html-math-method:
      method: katex
      url: /katex/
    include-in-header:
      text: <script defer src="/site.js"></script>

lang: en-GB
tbl-colwidths: false

website:
  title: mlm_nbdev
  description: Distance-based learning, as a library and a book
  page-navigation: true
  bread-crumbs: false
  sidebar:
    style: docked
    search: true
    collapse-level: 1
    contents:
      - section: Start here
        contents:
          - text: Overview
            href: index.ipynb
          - contents.ipynb
          - notation.ipynb
          - glossary.ipynb
          - equations.ipynb
      - section: "Tutorials"
        contents: 01_tutorials/*.ipynb
      - section: "The MLM"
        contents: 02_mlm/*.ipynb
      - section: "Choosing references"
        contents: 03_references/*.ipynb
      - section: "SR-kNN"
        contents: 04_srknn/*.ipynb
      - section: "Distances"
        contents: 05_metrics/*.ipynb
      - section: "Tuning and calibration"
        contents: 06_tuning/*.ipynb
      - section: "Estimators"
        contents: 07_estimators/*.ipynb
      - section: "Data sets"
        contents: 08_datasets/*.ipynb
      - section: "Experiments"
        contents: 09_experiments/*.ipynb
      - section: "Plots"
        contents: 10_plots/*.ipynb
      - benchmarks.ipynb
      - section: "API reference"
        contents:
          - text: All names
            href: api.ipynb
          - auto: api/*.ipynb
      - section: "Machinery: inputs"
        contents: 11_inputs/*.ipynb
      - section: "Machinery: arrays"
        contents: 12_core/*.ipynb
      - contributing.ipynb
      - bibliography.ipynb
