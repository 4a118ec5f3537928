# Each alert is silent while all is well, and fires once its fault has lasted.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="verblattice",instance="a"}', values: 1x10 0x40}
      - {series: 'up{job="verblattice-replica",instance="b"}', values: 1x10 0x40}
      - {series: 'up{job="another",instance="c"}', values: 0x50}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeDown, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeDown
        exp_alerts:
          - exp_labels: {job: verblattice, instance: a, severity: critical}
            exp_annotations: {summary: "The daemon or replica does not answer."}
          - exp_labels: {job: verblattice-replica, instance: b, severity: critical}
            exp_annotations: {summary: "The daemon or replica does not answer."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_ready{instance="a"}', values: 1x10 0x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeNotReady, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeNotReady
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "The daemon or replica is not ready; /readyz says why."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_stalled_seconds{instance="a",stage="input"}', values: 0x10 60+60x40}
      - {series: 'verblattice_stalled_seconds{instance="a",stage="ledger"}', values: 0x10 60 120 180 0x40}
    alert_rule_test:
      - {eval_time: 14m, alertname: VerblatticeStalled, exp_alerts: []}
      - eval_time: 15m
        alertname: VerblatticeStalled
        exp_alerts:
          - exp_labels: {instance: a, stage: input, severity: critical}
            exp_annotations: {summary: "A stage has work waiting, and makes no progress."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_consumer_lag{instance="a"}', values: 0x10 0+1000x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeFallingBehind, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeFallingBehind
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "Input comes faster than it is taken."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_oldest_unpublished_seconds{instance="a"}', values: 1x10 0+60x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeListsStale, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeListsStale
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "A record has waited over five minutes for its list."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_records_refused_total{instance="a"}', values: 0x10 0+5x40}
      - {series: 'verblattice_records_taken_total{instance="a"}', values: 0+100x51}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeRefusingRecords, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeRefusingRecords
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "A file, or over 1% of the input, is refused; `status` says why."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_refused_files{instance="a"}', values: 0x10 1x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeRefusingRecords, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeRefusingRecords
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "A file, or over 1% of the input, is refused; `status` says why."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_suspended_verbs{instance="a"}', values: 0x10 1x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeVerbSuspended, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeVerbSuspended
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "A verb is past the vertex limit, and its list stands still."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_reconnects_total{instance="a"}', values: 0x10 0+2x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeReconnecting, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeReconnecting
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "The daemon keeps losing Kafka, or its shards."}
  - interval: 1m
    input_series:
      - {series: 'verblattice_disk_free_bytes{instance="a"}', values: 9000000000x10 2500000000x40}
      - {series: 'verblattice_store_bytes{instance="a"}', values: 10000000000x51}
    alert_rule_test:
      - {eval_time: 10m, alertname: VerblatticeDiskLow, exp_alerts: []}
      - eval_time: 45m
        alertname: VerblatticeDiskLow
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: "The store's disk is nearly full."}
