# On the control machine.
boardbench_program: boardbench
# Empty: the lab that `boardbench` uses by itself.
boardbench_lab: ""
boardbench_bundles: "{{ lookup('env', 'BOARDBENCH_BUNDLES') or '/usr/share/boardbench' }}"

# The device in fleet.toml.
boardbench_name: "{{ inventory_hostname }}"
boardbench_host: "{{ ansible_host | default(inventory_hostname) }}"
boardbench_port: 7070
boardbench_tags: "{{ group_names | reject('eq', 'ungrouped') | list }}"

# As the options of `boardbench deploy`.
boardbench_via: direct
boardbench_no_root: false
boardbench_run_as: ""
boardbench_python: ""
boardbench_env: {}
boardbench_allow_commands: false
boardbench_allow_sensors: false
boardbench_allow_power_control: false
boardbench_replace: false
# As `deploy --with` takes them, such as litert or openvino.
boardbench_with: []
# A folder on the control machine. Empty: its pip fetches them.
boardbench_wheels: ""

# Or absent.
boardbench_state: present
