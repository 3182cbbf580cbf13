name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian has Chromium as an ordinary package.
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: docker build -t data-cleaning-env .
      - run: docker run -d -p 7860:7860 -p 8000:8000 data-cleaning-env
      - run: |
          for port in 7860 8000; do
            curl -fsS --retry 20 --retry-all-errors --retry-delay 1 -X POST "http://localhost:$port/reset"
          done
