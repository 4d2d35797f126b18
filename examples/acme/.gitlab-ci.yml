stages: [measure, judge]

variables:
  PIP_CACHE_DIR: $CI_PROJECT_DIR/.cache/pip
  PYTEST_STT_CACHE: $CI_PROJECT_DIR/.cache/pytest-stt

default:
  image: python:3.12
  # Prepared audio is stored by content, so an older cache is never wrong.
  cache:
    key: $CI_JOB_NAME_SLUG
    paths: [.cache/]
  before_script:
    - pip install -r requirements.txt

measure:
  stage: measure
  parallel: 2
  script:
    - >-
      pytest --stt --stt-shard=$CI_NODE_INDEX/$CI_NODE_TOTAL
      --stt-json=shards/$CI_NODE_INDEX.json --junitxml=junit.xml
  artifacts:
    when: always
    paths: [shards/]
    reports: {junit: junit.xml}

judge:
  stage: judge
  # Also after a failed shard: the merged result is then incomplete, and says so.
  when: always
  script:
    - >-
      pytest-stt merge shards/*.json --baseline=baseline.json --junitxml=report/junit.xml
      --json=report/results.json --html=report/index.html --markdown=report/summary.md
  artifacts:
    when: always
    paths: [report/]
    reports: {junit: report/junit.xml}
