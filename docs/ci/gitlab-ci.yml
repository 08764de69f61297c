# .gitlab-ci.yml: gates a mirror on an OpenShift upgrade and on a recipe, with gate.sh.
# The runner has updrift installed and reaches the mirror.
variables:
  MIRROR: https://mirror.example.com/staging

.gate:
  tags: [updrift]
  artifacts:
    when: always
    paths: [gate/*/plan.*, gate/*/diff.*, gate/*/ticket.txt]
    reports:
      junit: gate/*/diff.xml

upgrade:
  extends: .gate
  variables:
    REPOS: rhel-7-server-rpms rhel-7-server-extras-rpms rhel-7-fast-datapath-rpms rhel-7-server-ose-3.10-rpms
  script:
    - sh gate.sh upgrade -i inventory.ini --assume-installed 3.9.83

recipe:
  extends: .gate
  variables:
    REPOS: base kubernetes
  script:
    - sh gate.sh recipe -i inventory.ini --hosts hosts --recipe recipe.yml
