global:
  scrape_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: collector
    # Keeps the job and instance of the Muster process that sent each series.
    honor_labels: true
    static_configs: [{ targets: ["collector:8889"] }]
