- name: Check the settings
  ansible.builtin.assert:
    that:
      - boardbench_state in ['present', 'absent']
      - boardbench_via in ['direct', 'ssh']
      - boardbench_env | reject('match', '[A-Za-z_][A-Za-z0-9_]*$') | list == []
      - boardbench_run_as is match('([A-Za-z0-9_][A-Za-z0-9._-]*)?$')
      - boardbench_with | reject('match', '[a-z0-9_]+$') | list == []
    quiet: true

- name: Look at the board
  ansible.builtin.include_tasks: installer.yml
  vars:
    boardbench_arguments: "{{ ['probe'] + (['--no-root'] if boardbench_no_root | bool else []) }}"

- name: Remember what it is
  ansible.builtin.set_fact:
    boardbench_board: "{{ boardbench_said }}"

- name: Bring it to its state
  ansible.builtin.include_tasks: "{{ boardbench_state }}.yml"
