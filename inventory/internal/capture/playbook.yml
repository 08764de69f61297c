# The raw module needs no Python on the hosts, and writes nothing there.
- name: Capture packages and the package manager's settings
  hosts: all
  gather_facts: false
  # These hold whatever ansible.cfg says. The output has no secret to keep from a log.
  strategy: linear
  any_errors_fatal: false
  no_log: false
  tags: [always]
  vars_files: [collector.yml]
  tasks:
    - name: updrift capture
      raw: "sh -c {{ updrift_collector | quote }} sh {{ updrift_root | default('') | quote }}"
      changed_when: false
      check_mode: false
      when: inventory_hostname not in updrift_captured.split()
