# A tag such as v1.2.3 makes a draft release. A run by hand only builds, and keeps the files.
name: Release
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # This Node becomes part of each executable. The Dockerfile has the same.
  NODE_VERSION: 22

jobs:
  # An executable holds bytecode for its own platform, so each is built where it runs.
  binary:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ env.NODE_VERSION }}
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm run package:binary

      - name: Try the archive
        run: |
          mkdir unpacked
          tar -xzf release/*.tar.gz -C unpacked
          cd unpacked
          suffix=
          if [ "$RUNNER_OS" = Windows ]; then suffix=.exe; fi
          cp "kubectl-yurt$suffix" "kubectl_complete-yurt$suffix"
          cp "kubectl-yurt$suffix" "yurt-language-server$suffix"
          "./kubectl-yurt$suffix" validate --strict examples/storefront.yaml examples/pools.yaml
          "./kubectl_complete-yurt$suffix" val | grep '^validate'
          "./yurt-language-server$suffix" --help | grep -e --stdio

      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.runner }}
          path: release/*.tar.gz
          if-no-files-found: error

  # The extension has no native code, so one VSIX serves Linux, macOS and Windows.
  gather:
    needs: binary
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ env.NODE_VERSION }}

      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: |
          version=v$(node -p "require('./package.json').version")
          if [ "$GITHUB_REF_NAME" != "$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json has $version. Make them agree."
            exit 1
          fi

      - uses: actions/download-artifact@v5
        with:
          pattern: archive-*
          merge-multiple: true
          path: release
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm run generate
      - run: npm run package:extension && mv ./*.vsix release/
      - run: npm run package:krew
        env:
          YURT_DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release/

  # Only this job may write, and it runs none of the project's code or dependencies.
  publish:
    needs: gather
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --title "$GITHUB_REF_NAME" --notes "CHANGELOG.md lists the changes and the steps to upgrade."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
