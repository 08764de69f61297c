# The raw module needs no Python on the hosts, and writes nothing there.
- name: Capture packages and yum settings
  hosts: all
  gather_facts: false
  tags: [always]
  vars_files: [collector.yml]
  tasks:
    - name: updrift hosts
      debug:
        var: ansible_play_hosts_all
      run_once: true

    - name: updrift capture
      raw: "sh -c {{ updrift_collector | quote }} sh {{ updrift_root | default('') | quote }}"
      changed_when: false
      check_mode: false
      when: inventory_hostname not in updrift_captured.split()
