galaxy_info:
  role_name: boardbench_agent
  author: boardbench
  description: Installs the boardbench agent and adds the board to a lab's fleet.
  license: Apache-2.0
  min_ansible_version: "2.14"
dependencies: []
