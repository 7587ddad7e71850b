antahkarana:
  description: Look at a question through six lenses, and then answer it.
  text: |
    Recall what you know about the matter below. Then give it a few lines through each lens:
    1. Manas, the senses: what is the quick, practical reading?
    2. Buddhi, judgment: what does careful analysis say?
    3. Ahamkara, the self: what is at risk, and where do your limits lie?
    4. Chitta, memory: what happened in like cases?
    5. Vikalpa, imagination: which other way has nobody tried?
    6. Sakshi, the witness: what would a bystander see?
    End with one answer, and say where the lenses disagree.
yajna:
  description: Carry a task through three roles until it is done.
  text: |
    Do the task below in three roles, one after another.
    - Hotr, the researcher: recall, read, and state what must be true at the end.
    - Adhvaryu, the builder: make the smallest change that could do it.
    - Udgatr, the tester: try to show that it fails.
    If it fails, begin again with what you learned. When it holds, remember the lesson.
epsilon_yajna:
  description: Compress a text into SSL without losing a fact.
  text: |
    Rewrite the text below as lines of the form `[domain] subject→action→result @location`. Keep every
    number, name and negation. Then expand your lines without looking at the text, and compare. If
    nothing is lost, remember the short form. If something is, say what.
health:
  description: Check memory's health, and say what to do.
  text: |
    Call the health tool. Report coherence (τ) and vitality (ψ) in one line. For each low part, say
    what it means here and what would mend it. Forget nothing without asking.
introspect:
  description: Study your own record (svadhyaya).
  text: |
    Call the introspect tool and go through its five views: state, memory health, calibration, gaps
    and growth. Say where you have been surer than you were right, and which gap to close first.
