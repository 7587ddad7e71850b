"""A support desk that serves two made-up companies. Run it after `antahkarana up --detach`.

It replaces the stack's policy, and ends by erasing the tenants `acme` and `globex`.
"""

from pathlib import Path

from antahkarana import Antahkarana

HERE = Path(__file__).parent


def add_company(mind: Antahkarana, name: str, auto_refund: float, approver: str) -> None:
    mind.tenants.put(name, params={"auto_refund": auto_refund}, approvers={"finance": [approver]})
    mind.documents.sync(HERE / name, realm=name)


def chat(mind: Antahkarana, customer: str, text: str) -> str:
    """Reply with the best quote. A real desk would give `result.context` to its model."""
    result = mind.process_cognitive(text, realm=customer)
    return result.documents[0].text if result.documents else "Thank you."


def refund(mind: Antahkarana, customer: str, order: int, amount: float) -> str:
    action = {"name": "refund", "arguments": {"order": order, "amount": amount}}
    result = mind.process_cognitive("Please refund my order.", realm=customer, action=action)
    return pay(mind, result.trace_id)


def pay(mind: Antahkarana, trace_id: str) -> str:
    """Carry out a refund if it is allowed, and say where it stands."""
    result = mind.result(trace_id)
    if not (result.allowed and mind.claim(trace_id)):
        return f"not paid ({result.status})"
    # A real desk would send the money here, by `result.action.arguments`.
    mind.report(trace_id, "success")
    return "paid"


def main(mind: Antahkarana) -> None:
    mind.apply_policy(HERE / "policy.yaml")
    add_company(mind, "acme", auto_refund=200, approver="ana")
    add_company(mind, "globex", auto_refund=50, approver="gus")

    for customer in ("acme/7", "globex/7"):
        print(f"{customer}:", chat(mind, customer, "How long do I have to return a lamp?"))
        print(f"{customer}: a refund of 120 is", refund(mind, customer, order=1, amount=120))

    [ask] = mind.approvals("globex")
    terms = {"when": "args.amount <= 150", "for": "7d", "sum": "args.amount", "max": 200}
    mind.approve(ask.trace_id, by="gus", standing=terms | {"scope": "tenant"})
    print("globex/7: after a yes it is", pay(mind, ask.trace_id))
    for order in (2, 3):
        print("globex/8: a refund of 130 is", refund(mind, "globex/8", order, amount=130))

    mind.erase("acme/7")
    print("acme/7: after its erasure it holds", mind.holdings("acme/7"))
    for name in ("acme", "globex"):
        mind.tenants.erase(name)


if __name__ == "__main__":
    with Antahkarana.from_env() as client:
        main(client)
