# Muster with PostgreSQL, Temporal and a monitoring stack, on one host. docs/deployment.md says how to start it, and
# which parts have never been run. Every port is published on loopback alone.
name: muster

x-service: &service
  restart: unless-stopped

x-probe: &probe
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 60s

x-muster: &muster
  <<: *service
  build: .
  init: true
  stop_grace_period: 30s
  volumes: [judge:/home/node/.cache/muster]
  depends_on:
    postgres: { condition: service_healthy }
    temporal-namespace: { condition: service_completed_successfully }

x-muster-environment: &muster-environment
  MUSTER_DATABASE_URL: postgres://muster@postgres:5432/muster
  PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?choose a password and put it in .env}
  TEMPORAL_ADDRESS: temporal:7233
  OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
  PHOENIX_COLLECTOR_ENDPOINT: http://phoenix:6006
  ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
  OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  MUSTER_MODEL: ${MUSTER_MODEL:-}
  MUSTER_JUDGE: ${MUSTER_JUDGE:-}
  MUSTER_HEARTBEAT_MS: ${MUSTER_HEARTBEAT_MS:-}
  SENTRY_DSN: ${SENTRY_DSN:-}

services:
  server:
    <<: *muster
    command: [serve, --host, 0.0.0.0, --port, "7400"]
    environment:
      <<: *muster-environment
      MUSTER_ADMIN_TOKEN: ${MUSTER_ADMIN_TOKEN:?choose a long random token and put it in .env}
      MUSTER_PUBLIC_URL: ${MUSTER_PUBLIC_URL:-}
      DEEPGRAM_API_KEY: ${DEEPGRAM_API_KEY:-}
      MUSTER_SPEECH_URL: ${MUSTER_SPEECH_URL:-}
      MUSTER_SPEECH_KEY: ${MUSTER_SPEECH_KEY:-}
      MUSTER_SPEECH_MODEL: ${MUSTER_SPEECH_MODEL:-}
    ports: ["127.0.0.1:7400:7400"]
    healthcheck:
      <<: *probe
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7400/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  worker:
    <<: *muster
    command: [worker, --metrics-port, "9464"]
    environment: *muster-environment
    deploy: { replicas: 2 }
    healthcheck:
      <<: *probe
      test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  postgres:
    <<: *service
    image: postgres:16.10-bookworm
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: muster
      POSTGRES_PASSWORD: *postgres-password
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *probe
      # Over TCP, since the server that first makes the database listens on a socket alone and then restarts.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, muster]

  temporal-schema:
    image: &temporal-tools temporalio/admin-tools:1.30.1
    entrypoint: [sh, /deploy/temporal-schema.sh]
    environment:
      SQL_PASSWORD: *postgres-password
    volumes: [./deploy:/deploy:ro]
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    <<: *service
    image: temporalio/server:1.30.1
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: muster
      POSTGRES_PWD: *postgres-password
      BIND_ON_IP: 0.0.0.0
      # This can never be changed once the cluster has started.
      NUM_HISTORY_SHARDS: "64"
      DYNAMIC_CONFIG_FILE_PATH: /deploy/temporal-tuning.yaml
    volumes: [./deploy:/deploy:ro]
    ports: ["127.0.0.1:7233:7233"]
    depends_on:
      temporal-schema: { condition: service_completed_successfully }
    healthcheck:
      <<: *probe
      test: [CMD, nc, -z, 127.0.0.1, "7233"]

  temporal-namespace:
    image: *temporal-tools
    entrypoint: [sh, /deploy/temporal-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: default
    volumes: [./deploy:/deploy:ro]
    depends_on:
      temporal: { condition: service_healthy }

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.34.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: { condition: service_healthy }
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, --spider, http://127.0.0.1:8080/]

  collector:
    <<: *service
    build:
      context: deploy
      dockerfile: probed.Dockerfile
      args: { IMAGE: "otel/opentelemetry-collector-contrib:0.148.0" }
    environment:
      COLLECTOR_HOST: 0.0.0.0
      TRACES_BACKEND: http://phoenix:6006
    volumes: [./otel/collector.yaml:/etc/otelcol-contrib/config.yaml:ro]
    healthcheck:
      <<: *probe
      test: [CMD, /probe/wget, -q, -O, /dev/null, http://127.0.0.1:8889/metrics]

  phoenix:
    <<: *service
    build:
      context: deploy
      dockerfile: probed.Dockerfile
      args: { IMAGE: "arizephoenix/phoenix:version-19.0.0" }
    environment:
      PHOENIX_WORKING_DIR: /data
      PHOENIX_TELEMETRY_ENABLED: "false"
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false"
    volumes: [phoenix:/data]
    ports: ["127.0.0.1:6006:6006"]
    healthcheck:
      <<: *probe
      test: [CMD, /probe/wget, -q, -O, /dev/null, http://127.0.0.1:6006/healthz]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.7.3
    volumes:
      - ./deploy/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./otel/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, --spider, http://127.0.0.1:9090/-/ready]

  grafana:
    <<: *service
    image: grafana/grafana:12.3.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password and put it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    volumes:
      - ./deploy/grafana-source.yaml:/etc/grafana/provisioning/datasources/muster.yaml:ro
      - ./deploy/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/muster.yaml:ro
      - ./otel/dashboard.json:/etc/grafana/muster/dashboard.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, --spider, http://127.0.0.1:3000/api/health]

volumes:
  judge:
  postgres:
  phoenix:
  prometheus:
  grafana:
