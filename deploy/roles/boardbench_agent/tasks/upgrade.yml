# Copies `boardbench_copies` (paths by name) there, for the installer's `boardbench_action`.
- name: Make a folder on the board
  become: "{{ not boardbench_no_root | bool }}"
  ansible.builtin.tempfile:
    state: directory
  register: boardbench_files

- name: Copy and install
  block:
    - name: Copy the files
      become: "{{ not boardbench_no_root | bool }}"
      ansible.builtin.copy:
        src: "{{ boardbench_copies[item] }}"
        dest: "{{ boardbench_files.path }}/{{ item }}"
        mode: "0600"
      loop: "{{ boardbench_copies | list }}"
      diff: false

    - name: Install them
      ansible.builtin.include_tasks: installer.yml
      vars:
        boardbench_arguments: "{{ boardbench_action + ['--files=' ~ boardbench_files.path] }}"
        boardbench_changes: true

  always:
    - name: Delete the folder on the board
      become: "{{ not boardbench_no_root | bool }}"
      ansible.builtin.file:
        path: "{{ boardbench_files.path }}"
        state: absent
