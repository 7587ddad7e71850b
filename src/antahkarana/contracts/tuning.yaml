# The defaults, and the bounds within which `antahkarana tuning apply` may move each.
# Similarities are cosines, and suit the default embedder.

# Admission (Prana)
max_waiting: {value: 100000, min: 1, max: 10000000}   # more queued runs are refused
max_in_flight: {value: 256, min: 1, max: 10000}
urgent_share: {value: 0.125, min: 0, max: 0.5}        # of those places, kept for urgent runs
realm_share: {value: 0.25, min: 0.01, max: 1}         # of those places, the most for one realm
urgent_priority: {value: 0.8, min: 0.5, max: 1}       # also passes a focus lock
batch_size: {value: 32, min: 1, max: 256}             # runs in one message
ageing_seconds: {value: 30, min: 0.1, max: 3600}      # this much waiting is worth a priority of 1
realm_runs_per_minute: {value: 0, min: 0, max: 1000000}   # 0 is no limit

# Recovery
lease_seconds: {value: 8, min: 1, max: 600}           # a run that stands still longer is resent
max_attempts: {value: 5, min: 1, max: 20}             # tries at one step, after the first
report_seconds: {value: 3600, min: 1, max: 604800}    # then a claim's outcome is "unknown"

# Attention (Dharana, Manas) and goals (Sankalpa)
on_topic: {value: 0.22, min: 0, max: 0.9}             # similarity to the focus
on_goal: {value: 0.2, min: 0, max: 0.9}               # similarity to the nearest goal
relevance_floor: {value: 0.25, min: 0.05, max: 0.9}   # less relevant memories stay out
context_memories: {value: 8, min: 1, max: 50}
context_chars: {value: 2000, min: 200, max: 50000}    # for the memories' words

# Judgment (Buddhi, Witness)
answer_confidence: {value: 0.5, min: 0.2, max: 0.95}  # below it, no answer and a wider search
max_oscillations: {value: 2, min: 0, max: 5}
overclaim_margin: {value: 0.25, min: 0.05, max: 0.5}  # a claim further above the evidence is lowered
review_quality: {value: 0.4, min: 0, max: 0.9}        # a poorer run is flagged

# Guards (Bhava, Sabha)
pressure_wait_seconds: {value: 5, min: 0.05, max: 3600}   # a longer wait in the queue narrows work
failure_window_seconds: {value: 900, min: 1, max: 86400}
failures_to_degrade: {value: 3, min: 1, max: 100}
realms_to_degrade: {value: 5, min: 2, max: 10000}
max_exposure: {value: 0.35, min: 0.05, max: 1}        # stakes times a memory's distrust

# The subconscious. `nightly_zone` (default UTC) takes a name such as Europe/Lisbon.
nightly_hour: {value: 3, min: 0, max: 23}
fade_below: {value: 0.05, min: 0, max: 0.5}           # a weaker memory fades; 0 is never
grace_days: {value: 30, min: 1, max: 3650}            # in which a faded memory can be restored
retention_days: {value: 90, min: 2, max: 36500}       # for runs that have ended
min_epiplexity: {value: 0.7, min: 0.3, max: 1}        # for a short form to be kept
confidence_shift: {value: 0, min: -2, max: 2}         # added to the log-odds of an answer's confidence

# Advice from a language model. `skip_prompts` lists those not to use, as in viveka.precedent, and
# `nightly_advice: true` lets the night ask for it.
tokens_per_day: {value: 1000000, min: 0, max: 100000000000}
advice_seconds: {value: 8, min: 0.1, max: 30}         # for one call
max_effort: {value: 2, min: 0, max: 2}                # the router's ceiling: low, medium, high
