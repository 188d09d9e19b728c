# For a game on another engine, here in JavaScript. Copy to .github/workflows/physics.yml.
# It expects invar2d's source in third_party/invar2d, as a submodule or a copy, a script play.js
# that writes a log, and physics/game.audit.json from `invar2d new physics/game --from`.
name: physics

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    container: node:22-bookworm # Debian 12
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/cache@v5
        id: program
        with:
          path: third_party/invar2d/build/invar2d
          key: invar2d-bookworm-${{ hashFiles('third_party/invar2d/**') }}
      - name: Build invar2d
        if: steps.program.outputs.cache-hit != 'true'
        run: third_party/invar2d/scripts/run --version
      - name: Install invar2d
        run: |
          apt-get update
          apt-get install -y --no-install-recommends libfmt9 libexpat1 libhwy1 libtbb12
          cp third_party/invar2d/build/invar2d /usr/local/bin
      - name: Play the game
        run: |
          npm ci
          node play.js physics/game.csv
      - name: Check its log
        run: >
          invar2d check physics/game.audit.json
          --junit check.xml --markdown check.md --html check.html
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('check.md') != '' }}
        run: cat check.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: physics-report
          path: |
            check.xml
            check.html
            physics/game.csv
