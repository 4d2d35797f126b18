name: Speech

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  PYTEST_STT_CACHE: ${{ github.workspace }}/.cache/pytest-stt

jobs:
  measure:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.12", cache: pip}
      # Prepared audio is stored by content, so an older cache is never wrong.
      - uses: actions/cache@v4
        with:
          path: .cache/pytest-stt
          key: audio-${{ matrix.shard }}-${{ hashFiles('baseline.json') }}
          restore-keys: audio-${{ matrix.shard }}-
      - run: pip install -r requirements.txt
      - run: pytest --stt --stt-shard=$SHARD/2 --stt-json=shards/$SHARD.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards/

  judge:
    # Also after a failed shard: the merged result is then incomplete, and says so.
    if: ${{ !cancelled() }}
    needs: measure
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.12", cache: pip}
      - run: pip install -r requirements.txt
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, path: shards, merge-multiple: true}
      - run: >-
          pytest-stt merge shards/*.json --baseline=baseline.json --junitxml=report/junit.xml
          --json=report/results.json --html=report/index.html --markdown=$GITHUB_STEP_SUMMARY
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: {name: report, path: report/}
