# Publishes the lessons on GitHub Pages. In Settings, Pages, set the source to GitHub Actions.
name: site
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: site
jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ./warpbook site --out _site
      - uses: actions/upload-pages-artifact@v4
      - uses: actions/deploy-pages@v4
        id: deployment
