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

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26

      # Chromium's sandbox and the offline tests need user namespaces.
      - if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # npm's ffmpeg for macOS may not be redistributed, so the package takes conda-forge's.
      - if: runner.os == 'macOS'
        run: brew install micromamba

      - run: npm run package
      - name: Test with the packaged ffmpeg
        run: |
          SIGNCUE_FFMPEG=$(node -p 'path.resolve(fs.globSync("dist/**/.runtime/ffmpeg/bin/ffmpeg{,.exe}")[0])')
          export SIGNCUE_FFMPEG
          npm test

      - name: Install the packages for Linux
        if: runner.os == 'Linux'
        run: |
          mkdir -p "$RUNNER_TEMP/installed/archive"
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP/installed/archive" --strip-components=1
          install dist/*.AppImage "$RUNNER_TEMP/installed/Signcue.AppImage"
          (cd "$RUNNER_TEMP/installed" && ./Signcue.AppImage --appimage-extract >/dev/null)
          printf '%s\n' "$RUNNER_TEMP"/installed/{archive,squashfs-root}/signcue > "$RUNNER_TEMP/programs.txt"
      - name: Install the package for macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Signcue.app" /Applications/Signcue.app
          codesign --verify --deep --strict /Applications/Signcue.app
          echo /Applications/Signcue.app/Contents/MacOS/Signcue > "$RUNNER_TEMP/programs.txt"
      - name: Install the package for Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $installer = Start-Process (Get-Item dist\*.exe).FullName -ArgumentList '/S' -Wait -PassThru
          if ($installer.ExitCode -ne 0) { exit $installer.ExitCode }
          [IO.File]::WriteAllText("$env:RUNNER_TEMP\programs.txt", "$env:ProgramFiles\Signcue\Signcue.exe`n")
      - name: Align the sample with each installed package
        run: |
          while read -r program <&3; do
            node --import tsx scripts/with-display.ts node --import tsx tests/bench/check-package.ts "$program"
          done 3< "$RUNNER_TEMP/programs.txt"

      - name: Align the sample with the installed command line
        run: |
          npm pack --pack-destination dist
          npm install --global --allow-scripts=ffmpeg-static ./dist/signcue-*.tgz
          signcue align resources/sample/sample.mp4 -o "$RUNNER_TEMP/sample.srt"
          # Every system makes the same tarball, so one is released.
          if [ "$RUNNER_OS" != Linux ]; then rm dist/*.tgz; fi

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            dist/*.AppImage
            dist/*.tar.gz
            dist/*.tgz
            dist/*.dmg
            dist/*.exe

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
