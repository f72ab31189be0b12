# The site. nbdev reads this file through the link nbs/_quarto.yml; paths start at nbs/.
project:
  type: website
  output-dir: _docs

format:
  html:
    theme: [default, styles.scss]
    toc: true
    toc-depth: 2
    highlight-style: a11y
    code-copy: true
    html-math-method:
      method: katex
      url: https://cdn.jsdelivr.net/npm/katex@0.16.47/dist/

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
          - notation.ipynb
          - equations.ipynb
      - section: Tutorials
        contents:
          - tutorials/first_classifier.ipynb
          - tutorials/intervals.ipynb
          - tutorials/shrinking.ipynb
          - tutorials/choosing.ipynb
          - tutorials/large_data.ipynb
      - section: The MLM
        contents:
          - core/distances.ipynb
          - mlm/regression.ipynb
          - mlm/multilateration.ipynb
          - mlm/outputs.ipynb
          - mlm/classes.ipynb
          - mlm/full.ipynb
          - mlm/classifier.ipynb
          - mlm/regressor.ipynb
      - section: Choosing references
        contents:
          - references/opposite.ipynb
          - mlm/onmlm.ipynb
          - references/selectors.ipynb
          - references/forward.ipynb
          - mlm/selection.ipynb
      - section: SR-kNN
        contents:
          - srknn/vote.ipynb
          - srknn/representation.ipynb
          - srknn/tree.ipynb
          - srknn/weights.ipynb
          - srknn/tuning.ipynb
          - srknn/classifier.ipynb
      - section: Beyond the papers
        contents:
          - mlm/penalty.ipynb
          - mlm/uncertainty.ipynb
          - mlm/metric.ipynb
          - mlm/learned.ipynb
      - section: Reproductions
        contents:
          - datasets.ipynb
          - experiments/figure1.ipynb
          - experiments/table1.ipynb
          - command.ipynb
          - experiments/settings.ipynb
          - experiments/search.ipynb
          - experiments/protocol.ipynb
          - experiments/statistics.ipynb
          - experiments/comparison.ipynb
      - benchmarks.ipynb
      - section: API
        contents:
          - api.ipynb
          - plots.ipynb
      - section: Under the hood
        contents:
          - core/blocks.ipynb
          - core/threads.ipynb
          - core/rows.ipynb
          - core/checks.ipynb
          - core/neighbors.ipynb
          - core/algebra.ipynb
          - core/sources.ipynb
          - core/sample.ipynb
          - core/cluster.ipynb
          - core/lazy.ipynb
          - mlm/twins.ipynb
          - mlm/training.ipynb
          - mlm/base.ipynb
          - srknn/solver.ipynb
          - downloads.ipynb
          - experiments/results.ipynb
          - experiments/package.ipynb
          - package.ipynb
      - contributing.ipynb
      - bibliography.ipynb
