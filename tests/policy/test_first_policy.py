"""A new process compiles policies from several threads at once, and may fork meanwhile."""

import subprocess
import sys

SETUP = """
import os, signal, sys, threading
from concurrent.futures import ThreadPoolExecutor
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import Request
from antahkarana.policy.rulebook import Rulebook

def policy(n):
    rule = {"id": "r", "require": f"args.x in [1, {n}] && [args.x].all(a, a != 0 && a == 1)"}
    return Policy(version="1", actions={"act": {}}, rules=[rule])

def judge(policy):
    request = Request(text="Go", action={"name": "act", "arguments": {"x": 1}})
    assert list(Rulebook(policy).assess(request).objections) == []
"""

THREADS = """
sys.setswitchinterval(1e-6)
barrier = threading.Barrier(16)

def first_use(policy):
    barrier.wait()
    judge(policy)

with ThreadPoolExecutor(16) as pool:
    list(pool.map(first_use, [policy(n) for n in range(16)]))
judge(policy(0))
"""

FORKS = """
def keep_judging():
    while not done.is_set():
        judge(policy(2))

judge(policy(0))
done = threading.Event()
for _ in range(3):
    threading.Thread(target=keep_judging).start()
try:
    for _ in range(20):
        if not (child := os.fork()):
            signal.alarm(20)  # only keeps a broken build from hanging
            judge(policy(3))
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0, "the child hung"
finally:
    done.set()
"""


def run(program):
    done = subprocess.run(
        [sys.executable, "-c", SETUP + program], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_many_threads_compile_their_first_policy_at_once():
    for _ in range(4):
        run(THREADS)


def test_a_child_forked_while_other_threads_compile_can_compile_too():
    run(FORKS)
