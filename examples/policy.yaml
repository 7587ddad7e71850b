version: support-1
sources: {default: 0.7, crm: 1.0, web_page: 0.2}
agents:
  support:
    role: Answers the shop's customers
    actions: [refund]
    constraints: [Never promise a delivery date.]
actions:
  refund:
    stakes: 0.7
    arguments:
      type: object
      required: [amount]
      properties:
        amount: {type: number, exclusiveMinimum: 0}
rules:
  - id: refund_cap
    actions: [refund]
    require: args.amount <= 1000
    text: No refund may be over 1,000.
  - id: small_refund
    actions: [refund]
    require: args.amount <= 100
    otherwise: ask
    text: A refund over 100 needs a person.
