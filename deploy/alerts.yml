# Prometheus alert rules. List this file under `rule_files`, and name the scrape job `antahkarana`.
groups:
  - name: antahkarana
    rules:
      - alert: AntahkaranaUnreachable
        expr: up{job="antahkarana"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: /metrics can't be scraped, so no other alert can fire.
          action: Check the `web` process, Postgres and the scrape's key. `antahkarana doctor` names the cause.

      - alert: AntahkaranaFault
        expr: max by (job, name) (antahkarana_fault) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Runs may not be ending: {{ $labels.name }}."
          action: Run `antahkarana status`, which prints the remedy.

      - alert: AntahkaranaQueueSlow
        expr: max by (job) (antahkarana_queue_age_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Runs wait over a minute for admission.
          action: Add workers to the group with the highest antahkarana_group_seconds.

      - alert: AntahkaranaWebhookFailing
        expr: max by (job) (antahkarana_overdue{name="webhook_failing"}) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A webhook is failing, so approved actions may not be carried out.
          action: "`antahkarana webhooks list` has its error. Mend the receiver within three days, when events are dropped."

      - alert: AntahkaranaApprovalUnclaimed
        expr: max by (job) (antahkarana_overdue{name="approval_unclaimed"}) == 1
        labels: {severity: critical}
        annotations:
          summary: A person approved an action, and the app has not claimed it.
          action: "`antahkarana status` names the run. Check that your app carries it out on `run.ended`, or withdraw it."

      - alert: AntahkaranaAskOld
        expr: max by (job) (antahkarana_overdue{name="ask_old"}) == 1
        labels: {severity: warning}
        annotations:
          summary: An ask has waited for over four hours.
          action: Answer it in the console's inbox, and consider `remind` or `escalate` on its rule.

      - alert: AntahkaranaNightLate
        expr: max by (job) (antahkarana_overdue{name="night_late"}) == 1
        labels: {severity: warning}
        annotations:
          summary: No nightly cycle has ended for 30 hours, so retention and upkeep are behind.
          action: Check `beat` and `subconscious`, or run `antahkarana cycle run nightly`.
