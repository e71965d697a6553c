# Alert rules for boardbench: add this file to Prometheus's rule_files.
groups:
  - name: boardbench
    rules:
      - alert: BoardbenchBoardDown
        expr: boardbench_board_up == 0
        # Longer than a board takes to restart.
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} is down"
          description: "`boardbench status` tells why."

      - alert: BoardbenchRegression
        # The metric exists only for a slowdown that two runs show, far beyond the noise.
        # After a week the new time counts as the normal one.
        expr: >
          boardbench_regression_ratio > 1.05
          and time() - boardbench_regression_timestamp_seconds < 7 * 86400
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.case }} on {{ $labels.device }} takes
            {{ $value | printf "%.2f" }} times as long as it did
          description: "`boardbench history {{ $labels.case_id }}` tells what changed."

      - alert: BoardbenchNightlyRegression
        expr: boardbench_nightly_outcome{outcome="regressed"} == 1
        labels:
          severity: warning
        annotations:
          summary: "The gate found a regression in the last night of {{ $labels.label }}"
          description: "It lasts until a night passes, or until somebody accepts this one."

      - alert: BoardbenchNightlyFailed
        expr: boardbench_nightly_outcome{outcome="failed"} == 1
        labels:
          severity: warning
        annotations:
          summary: "The last night of {{ $labels.label }} failed"
          description: "The lab's page tells why."

      - alert: BoardbenchNightlyUndecided
        # One such night is noise, but after a change of hardware they all are, however slow.
        expr: >
          boardbench_nightly_outcome{outcome="undecided"} == 1
          unless ignoring (outcome) time() - boardbench_nightly_good_timestamp_seconds < 3 * 86400
        labels:
          severity: warning
        annotations:
          summary: "No night of {{ $labels.label }} has been good for 3 days, and the last was undecided"
          description: "The lab's page names the cases. After a change that is meant, accept a night."

      - alert: BoardbenchNightlyMissing
        # A day, and room for one night to end later than the one before.
        expr: time() - boardbench_nightly_timestamp_seconds > 32 * 3600
        labels:
          severity: warning
        annotations:
          summary: "No night of {{ $labels.label }} has ended for {{ $value | humanizeDuration }}"
          description: >-
            It is not scheduled, or could not start:
            see `journalctl --user -u boardbench-nightly`.

      # Either of these two silences the alerts above.
      - alert: BoardbenchServeDown
        # The second part finds it under another job's name.
        expr: >
          up{job="boardbench"} == 0
          or up == 0 and on (job, instance) last_over_time(boardbench_source_readable[1d])
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "`boardbench serve` at {{ $labels.instance }} cannot be scraped"
          description: "It has stopped, or it refuses Prometheus's token or host name."

      - alert: BoardbenchLabUnreadable
        expr: boardbench_source_readable == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "`boardbench serve` cannot read the lab's {{ $labels.source }}"
          description: "Its metrics are missing until it can."
