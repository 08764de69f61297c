# .gitlab-ci.yml: fails when the mirror or the inventory makes the upgrade worse
# than the approved plan. The runner has updrift installed and reaches the mirror.
upgrade-gate:
  tags: [updrift]
  variables:
    MIRROR: https://mirror.example.com/staging
    INSTALLED: "3.9.83"
  script:
    - >-
      updrift snapshot -o snapshot
      --repo "rhel-7-server-rpms=$MIRROR/rhel-7-server-rpms"
      --repo "rhel-7-server-extras-rpms=$MIRROR/rhel-7-server-extras-rpms"
      --repo "rhel-7-fast-datapath-rpms=$MIRROR/rhel-7-fast-datapath-rpms"
      --repo "rhel-7-server-ose-3.10-rpms=$MIRROR/rhel-7-server-ose-3.10-rpms"
    - >-
      updrift plan -i inventory.ini --snapshot snapshot --assume-installed "$INSTALLED"
      --waivers waivers.yml --fail-on never -o plan.json -o plan.html
    - updrift diff approved.json plan.json --waivers waivers.yml -o - -o junit=diff.xml
  artifacts:
    when: always
    paths: [plan.json, plan.html]
    reports:
      junit: diff.xml
