# Copy to .gitlab-ci.yml. It expects invar2d's source in third_party/invar2d, as a submodule or a
# copy, and your scenarios and recordings in physics/.
stages: [build, test, report]

variables:
  GIT_SUBMODULE_STRATEGY: normal

default:
  image: debian:12
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends libfmt9 libexpat1 libhwy1 libtbb12

build:
  stage: build
  script:
    - >
      apt-get install -y --no-install-recommends ca-certificates git g++ cmake ninja-build
      libeigen3-dev libhwy-dev libxxhash-dev nlohmann-json3-dev
      libcli11-dev libfmt-dev libtbb-dev zlib1g-dev libzstd-dev libexpat1-dev
    - cmake -S third_party/invar2d -B build -G Ninja
    - cmake --build build
  artifacts:
    paths: [build/invar2d]

check:
  stage: test
  script:
    - build/invar2d check physics --junit check.xml
  artifacts:
    when: always
    reports:
      junit: check.xml

sweep:
  stage: test
  parallel: 4
  script:
    # Exit 1 means that a run failed. The merge reports that, once for all shards.
    - >
      build/invar2d sweep physics/level.json --seeds 1..1000 --input random
      --shard auto --out 'runs-{shard}.jsonl' || test $? = 1
  artifacts:
    when: always
    paths: [runs-*.jsonl]

merge:
  stage: report
  needs: [build, sweep]
  when: always
  script:
    - build/invar2d merge runs-*.jsonl --junit sweep.xml
  artifacts:
    when: always
    reports:
      junit: sweep.xml
