name: Platform

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The diff reads main from git.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm test
      - run: npm run synth
      - name: dist/ is current
        run: |
          git add --all dist
          if ! git --no-pager diff --cached --exit-code -- dist; then
            echo '::error::dist/ is stale. Run "npm run synth", and commit the result.'
            exit 1
          fi
      - run: npm run check
      - name: Compare with main
        if: github.event_name == 'pull_request'
        run: |
          if git cat-file -e origin/main:dist; then
            npm run diff
          else
            echo 'main has no dist/ yet, so there is nothing to break.'
          fi
