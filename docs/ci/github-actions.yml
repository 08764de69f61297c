# .github/workflows/upgrade-gate.yml: fails when the mirror or the inventory makes the
# upgrade worse than the approved plan. The runner has updrift installed and reaches the mirror.
name: Upgrade gate
on:
  pull_request:
  schedule:
    - cron: "17 5 * * *"
permissions:
  contents: read
jobs:
  upgrade-gate:
    runs-on: [self-hosted, linux]
    env:
      MIRROR: https://mirror.example.com/staging
      INSTALLED: "3.9.83"
    steps:
      - uses: actions/checkout@v4
      - name: Freeze the repositories
        run: >-
          updrift snapshot -o snapshot
          --repo "rhel-7-server-rpms=$MIRROR/rhel-7-server-rpms"
          --repo "rhel-7-server-extras-rpms=$MIRROR/rhel-7-server-extras-rpms"
          --repo "rhel-7-fast-datapath-rpms=$MIRROR/rhel-7-fast-datapath-rpms"
          --repo "rhel-7-server-ose-3.10-rpms=$MIRROR/rhel-7-server-ose-3.10-rpms"
      - name: Plan
        run: >-
          updrift plan -i inventory.ini --snapshot snapshot --assume-installed "$INSTALLED"
          --waivers waivers.yml --fail-on never -o plan.json -o plan.html
      - name: Compare with the approved plan
        run: >-
          updrift diff approved.json plan.json --waivers waivers.yml
          -o - -o junit=diff.xml -o "markdown=$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: plan
          path: |
            plan.json
            plan.html
            diff.xml
