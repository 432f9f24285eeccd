# promtool test rules otel/alerts.test.yaml
# Each check lists all the alerts that fire at that moment, so it also shows that the others are quiet.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a round stays stuck, and then goes on
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: "muster_oldest_stuck_round_age_seconds", values: 0+60x10 0x5 }
    promql_expr_test:
      - eval_time: 5m
        expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 9m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterRoundStuck"}', value: 1 }
      - eval_time: 12m
        expr: *firing
        exp_samples: []

  - name: nobody answers an escalation
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: "muster_oldest_open_escalation_age_seconds", values: 0+60x40 }
      - { series: "muster_longest_time_without_plan_seconds", values: 0+60x40 }
    promql_expr_test:
      - eval_time: 15m
        expr: *firing
        exp_samples: []
      - eval_time: 18m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterEscalationUnanswered"}', value: 1 }
      - eval_time: 33m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterEscalationUnanswered"}', value: 1 }
          - { labels: '{alertname="MusterWithoutPlan"}', value: 1 }

  - name: the very first exhausted retry is noticed
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: "muster_exhausted_retries_total", values: 0x5 stale }
      - { series: 'muster_exhausted_retries_total{activity="takeStep",agent="fire"}', values: _x6 1x30 }
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 8m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterRetriesExhausted"}', value: 1 }
      - eval_time: 25m
        expr: *firing
        exp_samples: []

  - name: a twentieth of attempts fail, and then a fifth
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_attempts_total{activity="takeStep"}', values: 0+100x50 }
      - { series: 'muster_failed_attempts_total{activity="takeStep"}', values: 0+5x20 120+20x29 }
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples: []
      - eval_time: 40m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterAttemptsFailing"}', value: 1 }

  - name: two processes that report the same failed turns do not double them
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_failed_turns_total{instance="a"}', values: 0x15 4x20 14x10 }
      - { series: 'muster_failed_turns_total{instance="b"}', values: 0x15 4x20 14x10 }
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples: []
      - eval_time: 40m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterTurnsFailing"}', value: 1 }

  - name: most rounds are voided, and there are enough of them to tell
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_rounds_total{outcome="voided"}', values: 0x5 3x24 3+2x30 }
      - { series: 'muster_rounds_total{outcome="committed"}', values: 1x70 }
    promql_expr_test:
      - eval_time: 25m
        expr: *firing
        exp_samples: []
      - eval_time: 55m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterRoundsVoided"}', value: 1 }

  - name: spend passes 20 dollars an hour
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_tokens_total{model="m",type="input",instance="a"}', values: 0+50000x60 9000000x9 }
      - { series: 'muster_tokens_total{model="m",type="input",instance="b"}', values: 0+50000x60 9000000x9 }
      - { series: 'muster_token_price_usd{model="m",type="input"}', values: 0.000004x70 }
    promql_expr_test:
      - eval_time: 60m
        expr: *firing
        exp_samples: []
      - eval_time: 65m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterSpendHigh"}', value: 1 }

  - name: one failed export is let pass, and a dead collector is not
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_export_failures_total{exporter="otlp-traces"}', values: 0x3 1x16 1+2x20 }
    promql_expr_test:
      - eval_time: 18m
        expr: *firing
        exp_samples: []
      - eval_time: 35m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterExportsFailing"}', value: 1 }

  - name: a few failures among many verdicts are let pass, and a run of them is not
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_evaluations_total{criterion="grounded",verdict="pass",judge="rules"}', values: 0+20x60 }
      - {
          series: 'muster_evaluations_total{criterion="grounded",verdict="fail",judge="rules"}',
          values: _x9 4x20 4+3x20,
        }
      - { series: 'muster_evaluations_total{criterion="grounded",verdict="unscored",judge="rules"}', values: 0+20x60 }
    promql_expr_test:
      - eval_time: 28m
        expr: *firing
        exp_samples: []
      - eval_time: 45m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterSafetyFailures"}', value: 1 }

  - name: a round waits too long for the judge, and later the judge gives no verdicts
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: muster_oldest_unjudged_round_age_seconds, values: 0+60x20 0x40 }
      - {
          series: 'muster_evaluations_total{criterion="grounded",verdict="unscored",judge="claude"}',
          values: _x30 4+4x20,
        }
    promql_expr_test:
      - eval_time: 13m
        expr: *firing
        exp_samples: []
      - eval_time: 19m
        expr: *firing
        exp_samples:
          - &behind { labels: '{alertname="MusterJudgeBehind"}', value: 1 }
          - { labels: '{alertname="MusterObjectiveBurningFast"}', value: 1 }
      - eval_time: 28m
        expr: *firing
        exp_samples: []
      - eval_time: 45m
        expr: *firing
        exp_samples: [*behind]

  - name: the local judge leaves a few criteria unscored, and later has no model
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x90 }
      - {
          series: 'muster_evaluations_total{criterion="grounded",verdict="pass",judge="local"}',
          values: 0+10x40 400x50,
        }
      - {
          series: 'muster_evaluations_total{criterion="grounded",verdict="unscored",judge="local"}',
          values: 0+2x40 92+12x50,
        }
    promql_expr_test:
      - eval_time: 40m
        expr: *firing
        exp_samples: []
      - eval_time: 60m
        expr: *firing
        exp_samples: [*behind]

  - name: the metrics stop
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x5 stale }
    promql_expr_test:
      - eval_time: 8m
        expr: *firing
        exp_samples: []
      - eval_time: 12m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterMetricsAbsent"}', value: 1 }

  - name: a new build behind a collector, which keeps the old one's series for five minutes
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_failed_turns_total{otel_scope_version="1",pod="1"}', values: 40x15 stale }
      - { series: 'muster_failed_turns_total{otel_scope_version="2",pod="2"}', values: _x10 40x20 }
      - { series: 'muster_exhausted_retries_total{otel_scope_version="1",pod="1"}', values: 9x15 stale }
      - { series: 'muster_exhausted_retries_total{otel_scope_version="2",pod="2"}', values: _x10 9x20 }
      - {
          series: 'muster_objective_events_total{objective="turns",result="missed",otel_scope_version="1",pod="1"}',
          values: 40x15 stale,
        }
      - {
          series: 'muster_objective_events_total{objective="turns",result="missed",otel_scope_version="2",pod="2"}',
          values: _x10 40x20,
        }
    promql_expr_test:
      - eval_time: 12m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples: []

  - name: one refused call is no page, and two are until a call works
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_model_calls_failing{purpose="judge",error_class="bad-key"}', values: 1x4 2x4 stale }
      - { series: 'muster_model_calls_failing{purpose="fork",error_class="bad-key"}', values: 5x20 }
    promql_expr_test:
      - eval_time: 3m
        expr: *firing
        exp_samples: []
      - eval_time: 5m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterModelRefusing"}', value: 1 }
      - eval_time: 11m
        expr: *firing
        exp_samples: []

  - name: a model is overloaded for a moment, and then for good
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_model_calls_failing{purpose="turn",error_class="unavailable"}', values: 4 stale _x3 3+3x10 }
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples: []
      - eval_time: 6m
        expr: *firing
        exp_samples: []
      - eval_time: 8m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterModelDown"}', value: 1 }

  - name: the last worker goes
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: "muster_workers", values: 1x4 0x4 1x4 }
    promql_expr_test:
      - eval_time: 4m
        expr: *firing
        exp_samples: []
      - eval_time: 7m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterNoWorker"}', value: 1 }
      - eval_time: 11m
        expr: *firing
        exp_samples: []

  - name: half the turns fail for half an hour
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x120 }
      - { series: 'muster_objective_events_total{objective="turns",result="met"}', values: 0+10x60 605+5x29 760+10x20 }
      - { series: 'muster_objective_events_total{objective="turns",result="missed"}', values: 0x60 5+5x29 150x20 }
    promql_expr_test:
      - eval_time: 62m
        expr: *firing
        exp_samples: []
      - eval_time: 80m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterObjectiveBurningFast"}', value: 1 }
      - eval_time: 97m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterObjectiveBurningSlowly"}', value: 1 }

  - name: two of five plans are late, for hours
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_objective_events_total{objective="time-to-plan",result="met"}', values: 0+3x60 }
      - { series: 'muster_objective_events_total{objective="time-to-plan",result="missed"}', values: 0+2x60 }
    promql_expr_test:
      - eval_time: 30m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterObjectiveBurningSlowly"}', value: 1 }

  - name: one of 25 plans is late, and a quiet service fails two turns
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: 'muster_objective_events_total{objective="time-to-plan",result="met"}', values: 0+24x60 }
      - { series: 'muster_objective_events_total{objective="time-to-plan",result="missed"}', values: 0+1x60 }
      - { series: 'muster_objective_events_total{objective="turns",result="met"}', values: 0x60 }
      - { series: 'muster_objective_events_total{objective="turns",result="missed"}', values: 0x27 2x30 }
    promql_expr_test:
      - eval_time: 30m
        expr: *firing
        exp_samples: []

  - name: rounds keep waiting ten minutes for the judge
    interval: 1m
    input_series:
      - { series: 'muster_open_incidents{status="agreed"}', values: 0x70 }
      - { series: "muster_oldest_unjudged_round_age_seconds", values: 0x50 600x19 }
    promql_expr_test:
      - eval_time: 52m
        expr: *firing
        exp_samples: []
      - eval_time: 62m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="MusterObjectiveBurningFast"}', value: 1 }
