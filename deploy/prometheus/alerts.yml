# docs/operations.md says what to do for each.
groups:
  - name: verblattice
    rules:
      - alert: VerblatticeDown
        expr: up{job=~"verblattice|verblattice-replica"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The daemon or replica does not answer."}
      - alert: VerblatticeNotReady
        expr: verblattice_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The daemon or replica is not ready; /readyz says why."}
      - alert: VerblatticeStalled
        expr: verblattice_stalled_seconds > 120
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A stage has work waiting, and makes no progress."}
      - alert: VerblatticeFallingBehind
        expr: verblattice_consumer_lag > 1000 and deriv(verblattice_consumer_lag[10m]) >= 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Input comes faster than it is taken."}
      - alert: VerblatticeListsStale
        expr: verblattice_oldest_unpublished_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A record has waited over five minutes for its list."}
      - alert: VerblatticeRefusingRecords
        expr: >-
          sum by (instance) (rate(verblattice_records_refused_total[10m]))
          > 0.01 * sum by (instance) (rate(verblattice_records_taken_total[10m]))
          or sum by (instance) (verblattice_refused_files) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "A file, or over 1% of the input, is refused; `status` says why."}
      - alert: VerblatticeVerbSuspended
        expr: verblattice_suspended_verbs > 0
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "A verb is past the vertex limit, and its list stands still."}
      - alert: VerblatticeReconnecting
        expr: increase(verblattice_reconnects_total[15m]) > 10
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The daemon keeps losing Kafka, or its shards."}
      - alert: VerblatticeDiskLow
        expr: verblattice_disk_free_bytes < 1e9 + verblattice_store_bytes / 5
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The store's disk is nearly full."}
