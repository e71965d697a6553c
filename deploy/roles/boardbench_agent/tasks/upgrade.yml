- name: Make a folder on the board
  become: "{{ not boardbench_no_root | bool }}"
  ansible.builtin.tempfile:
    state: directory
  register: boardbench_files

- name: Copy and install
  block:
    - name: Copy the bundle and the credentials
      become: "{{ not boardbench_no_root | bool }}"
      ansible.builtin.copy:
        src: "{{ boardbench_bundle.stat.path if item == 'bundle.tar.gz' else boardbench_keys.path ~ '/' ~ item }}"
        dest: "{{ boardbench_files.path }}/{{ item }}"
        mode: "0600"
      loop: [bundle.tar.gz, ca.pem, agent.pem, agent.key]
      diff: false

    - name: Install them
      ansible.builtin.include_tasks: installer.yml
      vars:
        boardbench_arguments: "{{ boardbench_install + ['--files=' ~ boardbench_files.path] }}"
        boardbench_changes: true

  always:
    - name: Delete the folder on the board
      become: "{{ not boardbench_no_root | bool }}"
      ansible.builtin.file:
        path: "{{ boardbench_files.path }}"
        state: absent
