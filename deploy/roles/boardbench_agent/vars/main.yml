boardbench_command: "{{ [boardbench_program] + (['--lab', boardbench_lab] if boardbench_lab else []) }}"
# What the installer's last run said.
boardbench_said: "{{ dict(boardbench_ran.stdout | regex_findall('(?m)^@@boardbench fact (\\S+) ?(.*)$')) }}"
# Where `boardbench` finds the lab.
boardbench_lab_folder: >-
  {{ boardbench_lab or lookup('env', 'BOARDBENCH_LAB') or
     (lookup('env', 'XDG_DATA_HOME') or '~/.local/share') ~ '/boardbench' }}
