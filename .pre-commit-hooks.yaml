- id: syncd
  name: syncd check
  description: Stop a commit with stale instruction files, or with ones that an agent would not get.
  entry: syncd check --staged
  language: python
  # A deleted file can be the fault, and pre-commit passes no deleted files.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
