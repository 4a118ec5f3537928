global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: verblattice
    static_configs:
      - targets: ["daemon:9471"]
  # The dashboard leaves this job out of its totals, as a replica repeats what the daemons count.
  - job_name: verblattice-replica
    static_configs:
      - targets: ["replica:9471"]
