# An OpenTelemetry Collector (the contrib build) between Muster and its backends.
# Point Muster at it with OTEL_EXPORTER_OTLP_ENDPOINT=http://HOST:4318, and let Prometheus scrape port 8889.
# It listens on loopback. In a container, set COLLECTOR_HOST=0.0.0.0.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:COLLECTOR_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:COLLECTOR_HOST:-127.0.0.1}:4318

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 400
  batch: {}

exporters:
  # Any backend that takes OTLP over HTTP, such as Phoenix, Tempo or Jaeger. The default is Phoenix's port.
  otlphttp:
    endpoint: ${env:TRACES_BACKEND:-http://127.0.0.1:6006}
  prometheus:
    endpoint: ${env:COLLECTOR_HOST:-127.0.0.1}:8889

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, batch]
      exporters: [otlphttp]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter, batch]
      exporters: [prometheus]
