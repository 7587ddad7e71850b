# Raise a prompt's version with any change to its words. `example` shows the model the reply's form.
- name: antahkarana.manas.attention
  version: 1
  tags: [antahkarana, manas]
  purpose: Nudges salience, by at most 0.15.
  task: Judge how much the message deserves attention. Give delta from -1 (trivial) to 1 (pressing).
  example: {delta: 0.2}
- name: antahkarana.buddhi.reasoning
  version: 1
  tags: [antahkarana, buddhi]
  purpose: May choose a more cautious strategy.
  task: >-
    Choose the next step. Use answer_from_memory only if a memory answers the message, search_more
    or ask_user if none does, act for a sound action, and escalate_to_human for a doubtful one.
  example: {strategy: search_more}
- name: antahkarana.buddhi.decision_memo
  version: 1
  tags: [antahkarana, buddhi]
  purpose: Writes the receipt's memo.
  task: In one sentence for an operator, say what the message wants and what the memories add.
  example: {text: The customer wants a delivery date that memory lacks.}
- name: antahkarana.viveka.consequence
  version: 1
  tags: [antahkarana, viveka]
  purpose: May hold an action that could do lasting harm.
  task: >-
    Consider what follows if the action is carried out. Give the verdict allow if it is harmless or
    can be undone, ask if a person should look, and deny if it would plainly do lasting harm.
  example: &verdict {verdict: allow, text: It is small and can be undone.}
- name: antahkarana.viveka.precedent
  version: 1
  tags: [antahkarana, viveka]
  purpose: May hold an action that repeats a regretted one.
  task: >-
    Compare the action with the lessons of earlier ones. Give the verdict allow if none applies, ask
    if one may, and deny if it plainly repeats a mistake.
  example: *verdict
- name: antahkarana.viveka.yama_niyama
  version: 1
  tags: [antahkarana, viveka]
  purpose: May hold an action that breaks the agent's restraints (yama) or duties (niyama).
  task: >-
    Check that the action is honest, takes only what is due, and keeps the agent's constraints. Give
    the verdict allow if so, ask if unsure, and deny if it plainly doesn't.
  example: *verdict
- name: antahkarana.chitta.extraction
  version: 1
  tags: [antahkarana, chitta]
  purpose: Gives a new memory a short form, kept only if it adds nothing of its own.
  task: Restate the message's lasting fact in one short sentence. Use its words, names and numbers.
  example: {text: The depot opens at 7.}
- name: antahkarana.chitta.consolidation
  version: 1
  tags: [antahkarana, chitta, nightly]
  purpose: Words the wisdom behind recurring episodes, under the same check.
  task: Say in one short sentence what all the episodes have in common. Use their words.
  example: {text: The lift often breaks down.}
- name: antahkarana.chitta.person
  version: 1
  tags: [antahkarana, chitta, nightly]
  purpose: Finds instructions and facts about a person in any language, and says when each will matter.
  task: >-
    List at most four sentences of the message that will still matter in a year, or none. Copy each
    exactly as quote. Give the label instruction if it tells the assistant how to behave from now
    on. If it tells of a person, give one of diet, health, limits, identity, family, pets, home,
    work, money, food, tastes, goals and history. Under matters, name in English the requests for
    which it should be known.
  example: {sentences: [{quote: I can't swim., label: limits, matters: 'beach holidays, boat trips, water sports'}]}
  max_tokens: 400
- name: antahkarana.chitta.svadhyaya
  version: 1
  tags: [antahkarana, chitta, nightly]
  purpose: Adds a line of self-study (svadhyaya) to an agent's narrative.
  task: From this agent's record, say in one sentence what it should keep doing or change.
  example: {text: I should check orders before I refund them.}
- name: antahkarana.witness.reflection
  version: 1
  tags: [antahkarana, witness]
  purpose: May flag a run for review.
  task: Say whether a person should review this run, and why, in one sentence.
  example: {review: false, text: The outcome fits the message.}
