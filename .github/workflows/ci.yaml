name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 90
    env:
      # Set this repository variable to PyTorch's CPU index, to spare the CUDA download.
      TORCH_INDEX: ${{ vars.TORCH_INDEX }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # A test opens the data of an earlier commit.
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
