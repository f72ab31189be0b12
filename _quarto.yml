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
  sidebar:
    style: docked
    search: true
    collapse-level: 1
    contents:
      - section: Start here
        contents:
          - plots.ipynb
          - core/blocks.ipynb
          - core/neighbors.ipynb
