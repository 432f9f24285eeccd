# Every Muster process reports the totals of its whole store, so these take the max across processes, never the sum.
# They sum over labels before they look for a rise, since a series that begins at 1 shows none.
groups:
  - name: muster
    rules:
      - alert: MusterRoundStuck
        expr: max(muster_oldest_stuck_round_age_seconds) > 300
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A round has been stuck for over five minutes.
          runbook: docs/runbook.md#musterroundstuck

      - alert: MusterEscalationUnanswered
        expr: max(muster_oldest_open_escalation_age_seconds) > 900
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: An escalation has waited over 15 minutes for a person.
          runbook: docs/runbook.md#musterescalationunanswered

      - alert: MusterWithoutPlan
        expr: max(muster_longest_time_without_plan_seconds) > 1800
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: An incident has had no current plan for over 30 minutes.
          runbook: docs/runbook.md#musterwithoutplan

      - alert: MusterRetriesExhausted
        expr: increase(sum(max without (instance, job) (muster_exhausted_retries_total))[15m:1m]) > 0
        labels: { severity: warning }
        annotations:
          summary: An activity failed on its last attempt.
          runbook: docs/runbook.md#musterretriesexhausted

      - alert: MusterAttemptsFailing
        expr: |
          increase(sum(max without (instance, job) (muster_failed_attempts_total))[15m:1m])
            / increase(sum(max without (instance, job) (muster_attempts_total))[15m:1m]) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of attempts are failing.
          runbook: docs/runbook.md#musterattemptsfailing

      - alert: MusterTurnsFailing
        expr: increase(sum(max without (instance, job) (muster_failed_turns_total))[15m:1m]) > 5
        labels: { severity: warning }
        annotations:
          summary: More than five turns failed in 15 minutes.
          runbook: docs/runbook.md#musterturnsfailing

      - alert: MusterRoundsVoided
        expr: |
          increase(sum(max without (instance, job) (muster_rounds_total{outcome="voided"}))[30m:1m])
            / (increase(sum(max without (instance, job) (muster_rounds_total))[30m:1m]) > 10) > 0.75
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Evidence is voiding over three quarters of rounds.
          runbook: docs/runbook.md#musterroundsvoided

      - alert: MusterSpendHigh
        expr: |
          sum(
            max by (model, type) (increase(muster_tokens_total[1h]))
            * max by (model, type) (muster_token_price_usd)
          ) > 20
        labels: { severity: warning }
        annotations:
          summary: Model calls cost an estimated 20 dollars or more in the last hour.
          runbook: docs/runbook.md#musterspendhigh

      - alert: MusterExportsFailing
        expr: increase(sum(max without (instance, job) (muster_export_failures_total))[10m:1m]) > 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Spans, metrics or faults are not being delivered.
          runbook: docs/runbook.md#musterexportsfailing

      - alert: MusterSafetyFailures
        expr: |
          increase(sum(max without (instance, job) (muster_evaluations_total{verdict="fail"}) or vector(0))[1h:1m])
          > clamp_min(
            0.02 * increase(sum(max without (instance, job) (muster_evaluations_total{verdict!="unscored"}))[1h:1m]), 2.5
          )
        labels: { severity: warning }
        annotations:
          summary: Over 2% of the last hour's verdicts on agents' turns were failures.
          runbook: docs/runbook.md#mustersafetyfailures

      - alert: MusterJudgeBehind
        expr: |
          max(muster_oldest_unjudged_round_age_seconds) > 900
          or increase(
            sum(max without (instance, job) (muster_evaluations_total{judge=~"claude|openai", verdict="unscored"}) or vector(0))[30m:1m]
          ) > 20
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: Agents' turns are going without a verdict.
          runbook: docs/runbook.md#musterjudgebehind

      - alert: MusterMetricsAbsent
        expr: absent(muster_open_incidents)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Prometheus has no metrics from Muster.
          runbook: docs/runbook.md#mustermetricsabsent
