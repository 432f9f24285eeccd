# Every Muster process reports the totals of its whole store, so these take the max across processes, never the sum. They take
# it by Muster's own labels, so that none that a collector or a cluster adds, such as a pod or a version, doubles a count.
# They sum over labels before they look for a rise, since a series that begins at 1 shows none.
groups:
  - name: muster
    rules:
      # The share of events that may miss. For the judge's backlog, each minute is an event.
      - { record: "muster:error_budget", expr: vector(0.05), labels: { objective: time-to-plan } }
      - { record: "muster:error_budget", expr: vector(0.01), labels: { objective: turns } }
      - { record: "muster:error_budget", expr: vector(0.01), labels: { objective: judge-backlog } }
      - record: muster:objective_events
        expr: max by (objective, result) (muster_objective_events_total)
      - record: muster:judge_late
        expr: max(muster_oldest_unjudged_round_age_seconds) > bool 300
        labels: { objective: judge-backlog }
      - record: muster:misses:5m
        expr: |
          sum by (objective) (increase(muster:objective_events{result="missed"}[5m]))
          or sum_over_time(muster:judge_late[5m:1m])
      - record: muster:burn_rate:5m
        expr: |
          muster:misses:5m / muster:error_budget / (
            sum by (objective) (increase(muster:objective_events[5m])) or 5 + 0 * muster:judge_late
          )
      - record: muster:misses:30m
        expr: |
          sum by (objective) (increase(muster:objective_events{result="missed"}[30m]))
          or sum_over_time(muster:judge_late[30m:1m])
      - record: muster:burn_rate:30m
        expr: |
          muster:misses:30m / muster:error_budget / (
            sum by (objective) (increase(muster:objective_events[30m])) or 30 + 0 * muster:judge_late
          )
      - record: muster:misses:1h
        expr: |
          sum by (objective) (increase(muster:objective_events{result="missed"}[1h]))
          or sum_over_time(muster:judge_late[1h:1m])
      - record: muster:burn_rate:1h
        expr: |
          muster:misses:1h / muster:error_budget / (
            sum by (objective) (increase(muster:objective_events[1h])) or 60 + 0 * muster:judge_late
          )
      - record: muster:misses:6h
        expr: |
          sum by (objective) (increase(muster:objective_events{result="missed"}[6h]))
          or sum_over_time(muster:judge_late[6h:1m])
      - record: muster:burn_rate:6h
        expr: |
          muster:misses:6h / muster:error_budget / (
            sum by (objective) (increase(muster:objective_events[6h])) or 360 + 0 * muster:judge_late
          )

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
        expr: increase(sum(max by (activity, agent, error_class) (muster_exhausted_retries_total))[15m:1m]) > 0
        labels: { severity: warning }
        annotations:
          summary: An activity failed on its last attempt.
          runbook: docs/runbook.md#musterretriesexhausted

      - alert: MusterAttemptsFailing
        expr: |
          increase(sum(max by (activity, agent, error_class) (muster_failed_attempts_total))[15m:1m])
            / increase(sum(max by (activity) (muster_attempts_total))[15m:1m]) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of attempts are failing.
          runbook: docs/runbook.md#musterattemptsfailing

      - alert: MusterTurnsFailing
        expr: increase(sum(max by (agent, error_class) (muster_failed_turns_total))[15m:1m]) > 5
        labels: { severity: warning }
        annotations:
          summary: More than five turns failed in 15 minutes.
          runbook: docs/runbook.md#musterturnsfailing

      - alert: MusterRoundsVoided
        expr: |
          increase(sum(max by (outcome) (muster_rounds_total{outcome="voided"}))[30m:1m])
            / (increase(sum(max by (outcome) (muster_rounds_total))[30m:1m]) > 10) > 0.75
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
        expr: increase(sum(max by (exporter) (muster_export_failures_total))[10m:1m]) > 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Spans, metrics or faults are not being delivered.
          runbook: docs/runbook.md#musterexportsfailing

      - alert: MusterSafetyFailures
        expr: |
          increase(sum(max by (criterion, verdict, judge) (muster_evaluations_total{verdict="fail"}) or vector(0))[1h:1m])
          > clamp_min(
            0.02 * increase(sum(max by (criterion, verdict, judge) (muster_evaluations_total{verdict!="unscored"}))[1h:1m]), 2.5
          )
        labels: { severity: warning }
        annotations:
          summary: Over 2% of the last hour's verdicts on agents' turns were failures.
          runbook: docs/runbook.md#mustersafetyfailures

      - alert: MusterJudgeBehind
        expr: |
          max(muster_oldest_unjudged_round_age_seconds) > 900
          or increase(
            sum(max by (criterion, verdict, judge) (muster_evaluations_total{judge=~"claude|openai", verdict="unscored"}) or vector(0))[30m:1m]
          ) > 20
          or increase(
            sum(max by (criterion, verdict) (muster_evaluations_total{judge="local", verdict="unscored"}) or vector(0))[30m:1m]
          ) > clamp_min(
            increase(sum(max by (criterion, verdict) (muster_evaluations_total{judge="local", verdict!="unscored"}) or vector(0))[30m:1m]), 20
          )
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: Agents' turns are going without a verdict.
          runbook: docs/runbook.md#musterjudgebehind

      - alert: MusterModelRefusing
        # An outsider's text can make a request for the judge or the dispatcher a bad one, and that must page nobody.
        expr: |
          sum(max by (purpose, model, error_class) (
            muster_model_calls_failing{purpose!~"rerun|fork", error_class=~"bad-key|spend-cap"}
            or muster_model_calls_failing{purpose="turn", error_class="bad-request"}
          )) >= 2
        labels: { severity: critical }
        annotations:
          summary: The model server refuses every call, and will until a person acts.
          runbook: docs/runbook.md#mustermodelrefusing

      - alert: MusterModelDown
        expr: sum(max by (purpose, model, error_class) (muster_model_calls_failing{purpose!~"rerun|fork", error_class=~"connection|unavailable|rate-limit|timeout"})) >= 3
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No call to a model has worked for two minutes.
          runbook: docs/runbook.md#mustermodeldown

      - alert: MusterNoWorker
        expr: max(muster_workers) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No worker can reach both Temporal and the store.
          runbook: docs/runbook.md#musternoworker

      # Each objective has a fast burn, which spends 2% of a month's error budget in an hour, and a slow one, which spends
      # 5% in six. The short window ends the alert soon after its cause. Fewer than three misses raise none.
      - alert: MusterObjectiveBurningFast
        expr: |
          muster:burn_rate:1h > 14.4 and muster:burn_rate:5m > 14.4 and muster:misses:1h > 2.5
        labels:
          severity: '{{ if eq $labels.objective "judge-backlog" }}warning{{ else }}critical{{ end }}'
        annotations:
          summary: The objective {{ $labels.objective }} is burning its error budget 14 times too fast.
          runbook: docs/runbook.md#musterobjectiveburningfast

      - alert: MusterObjectiveBurningSlowly
        expr: |
          muster:burn_rate:6h > 6 and muster:burn_rate:30m > 6 and muster:misses:6h > 2.5
          unless on (objective) ALERTS{alertname="MusterObjectiveBurningFast"}
        labels: { severity: warning }
        annotations:
          summary: The objective {{ $labels.objective }} is burning its error budget six times too fast.
          runbook: docs/runbook.md#musterobjectiveburningslowly

      - alert: MusterMetricsAbsent
        expr: absent(muster_open_incidents)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Prometheus has no metrics from Muster.
          runbook: docs/runbook.md#mustermetricsabsent
