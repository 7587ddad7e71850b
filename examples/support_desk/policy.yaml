version: desk-1
params:
  auto_refund: {type: number, default: 100, minimum: 0, maximum: 500}
  daily: {type: number, default: 1000, maximum: 50000}
approvers: {finance: []}
actions:
  refund:
    arguments:
      type: object
      required: [order, amount]
      properties:
        order: {type: integer}
        amount: {type: number, exclusiveMinimum: 0}
rules:
  - id: small_refund
    require: args.amount <= params.auto_refund
    otherwise: ask
    text: A refund of this size needs a person.
    approvers: finance
    standing: {max_for: 30d}
limits:
  - {id: daily_refunds, sum: args.amount, max: params.daily, per: tenant, window: 24h}
