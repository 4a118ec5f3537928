apiVersion: 1
providers:
  - {name: verblattice, type: file, options: {path: /etc/grafana/dashboards}}
