# .github/workflows/gate.yml: gates a mirror on an OpenShift upgrade and on a recipe, with gate.sh.
# The runner has updrift installed and reaches the mirror.
name: Mirror gate
on:
  pull_request:
  schedule:
    - cron: "17 5 * * *"
permissions:
  contents: read
jobs:
  gate:
    runs-on: [self-hosted, linux]
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: upgrade
            repos: rhel-7-server-rpms rhel-7-server-extras-rpms rhel-7-fast-datapath-rpms rhel-7-server-ose-3.10-rpms
            plan: -i inventory.ini --assume-installed 3.9.83
          - name: recipe
            repos: base kubernetes
            plan: -i inventory.ini --hosts hosts --recipe recipe.yml
    env:
      MIRROR: https://mirror.example.com/staging
      REPOS: ${{ matrix.repos }}
    steps:
      - uses: actions/checkout@v4
      - name: Compare with the approved plan
        run: sh gate.sh ${{ matrix.name }} ${{ matrix.plan }}
      - name: Show the comparison
        if: always()
        run: cat gate/${{ matrix.name }}/diff.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: ${{ matrix.name }}
          path: |
            gate/*/plan.*
            gate/*/diff.*
            gate/*/ticket.txt
