# For `promtool test rules`. Its clock starts at 0, and ALERTS lists all that fire.
rule_files: [../../deploy/monitoring/alerts.yml]
evaluation_interval: 5m

tests:
  - name: a board that stays down, and not one that restarts
    interval: 5m
    input_series:
      - {series: 'boardbench_board_up{device="dead"}', values: 1 0x9}
      - {series: 'boardbench_board_up{device="restarts"}', values: 1 1 0 0 1x6}
    alert_rule_test:
      - {eval_time: 10m, alertname: BoardbenchBoardDown, exp_alerts: []}
      - eval_time: 15m
        alertname: BoardbenchBoardDown
        exp_alerts:
          - exp_labels: {device: dead, severity: warning}
            exp_annotations: {summary: dead is down, description: "`boardbench status` tells why."}

  - name: a regression of over 5% for a week, and no mere change point
    interval: 5m
    input_series:
      - {series: 'boardbench_regression_ratio{device="pi",case="sort",case_id="a1"}', values: 1.5x2100}
      - {series: 'boardbench_regression_timestamp_seconds{device="pi",case="sort",case_id="a1"}', values: 0x2100}
      - {series: 'boardbench_regression_ratio{case="slight"}', values: 1.04x9}
      - {series: 'boardbench_regression_timestamp_seconds{case="slight"}', values: 0x9}
      - {series: 'boardbench_change_ratio{case="fluke"}', values: 2x9}
      - {series: 'boardbench_change_ratio{case="faster"}', values: 0.5x9}
    alert_rule_test:
      - eval_time: 10m
        alertname: BoardbenchRegression
        exp_alerts: &sort
          - exp_labels: {device: pi, case: sort, case_id: a1, severity: warning}
            exp_annotations:
              summary: sort on pi takes 1.50 times as long as it did
              description: "`boardbench history a1` tells what changed."
      - {eval_time: 167h, alertname: BoardbenchRegression, exp_alerts: *sort}
      - {eval_time: 169h, alertname: BoardbenchRegression, exp_alerts: []}

  - name: nights that stopped for good, and not those that go on
    interval: 5m
    input_series:
      - {series: 'boardbench_nightly_timestamp_seconds{label="stopped"}', values: 0x2100}
      - {series: 'boardbench_nightly_timestamp_seconds{label="late"}', values: 0x360 108000x30}
    promql_expr_test:
      - {eval_time: 31h, expr: ALERTS, exp_samples: []}
      - eval_time: 32h30m
        expr: &firing count by (alertname, label, instance, source) (ALERTS{alertstate="firing"})
        exp_samples: &stopped
          - {labels: '{alertname="BoardbenchNightlyMissing",label="stopped"}', value: 1}
      - {eval_time: 174h, expr: *firing, exp_samples: *stopped}

  - name: a night that regressed or failed, and those that stay undecided
    interval: 5m
    input_series:
      - {series: 'boardbench_nightly_outcome{label="a",outcome="regressed"}', values: 1}
      - {series: 'boardbench_nightly_outcome{label="b",outcome="failed"}', values: 1}
      - {series: 'boardbench_nightly_outcome{label="c",outcome="undecided"}', values: 1x900}
      - {series: 'boardbench_nightly_good_timestamp_seconds{label="c"}', values: 0x900}
      - {series: 'boardbench_nightly_outcome{label="d",outcome="passed"}', values: 1}
      - {series: 'boardbench_nightly_outcome{label="e",outcome="accepted"}', values: 1}
    promql_expr_test:
      - eval_time: 0m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BoardbenchNightlyRegression",label="a"}', value: 1}
          - {labels: '{alertname="BoardbenchNightlyFailed",label="b"}', value: 1}
      - {eval_time: 71h, expr: *firing, exp_samples: []}
      - eval_time: 73h
        expr: *firing
        exp_samples: [{labels: '{alertname="BoardbenchNightlyUndecided",label="c"}', value: 1}]

  - name: serve is down or blind, under any job's name, and not another exporter
    interval: 5m
    input_series:
      - {series: 'up{job="boardbench",instance="never-up"}', values: 0x9}
      - {series: 'up{job="lab",instance="renamed"}', values: 1 0x8}
      - {series: 'boardbench_source_readable{job="lab",instance="renamed",source="store"}', values: 1 stale}
      - {series: 'up{job="node",instance="other"}', values: 0x9}
      - {series: 'boardbench_source_readable{instance="blind",source="fleet"}', values: 0x9}
    promql_expr_test:
      - {eval_time: 5m, expr: *firing, exp_samples: []}
      - eval_time: 30m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="BoardbenchServeDown",instance="never-up"}', value: 1}
          - {labels: '{alertname="BoardbenchServeDown",instance="renamed"}', value: 1}
          - {labels: '{alertname="BoardbenchLabUnreadable",instance="blind",source="fleet"}', value: 1}

  - name: a sound lab that has no nightly
    interval: 5m
    input_series:
      - {series: 'up{job="boardbench"}', values: 1x600}
      - {series: 'boardbench_board_up{device="pi"}', values: 1x600}
      - {series: 'boardbench_source_readable{source="nights"}', values: 1x600}
    promql_expr_test:
      - {eval_time: 49h, expr: ALERTS, exp_samples: []}
