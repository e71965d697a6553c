# Runs the installer that `boardbench deploy` uses, with `boardbench_arguments`.
- name: Run the installer
  become: "{{ not boardbench_no_root | bool }}"
  ansible.builtin.command:
    argv: [/bin/sh, -s]
    stdin: |
      set -- {{ (boardbench_arguments + ['--name=' ~ boardbench_name]) | map('quote') | join(' ') }}
      {{ lookup('file', role_path ~ '/files/board.sh') }}
      {{ lookup('file', role_path ~ '/files/service.sh') }}
      {{ lookup('file', role_path ~ '/files/runtime.sh') }}
      {{ lookup('file', role_path ~ '/files/install.sh') }}
  register: boardbench_ran
  check_mode: false
  changed_when: boardbench_changes | default(false)
  failed_when: false
  # boardbench_env may hold secrets.
  no_log: true

- name: Report why the installer failed
  ansible.builtin.fail:
    msg: >-
      {{ boardbench_ran.stdout | default('') | regex_findall('(?m)^@@boardbench (?:error|undone) (.*)$') | join('; ') }}
      {{ boardbench_ran.stdout_lines | default([]) | reject('match', '@@') | join(' | ') }}
      {{ boardbench_ran.stderr | default(boardbench_ran.msg) }}
  when: boardbench_ran.rc | default(1) != 0
