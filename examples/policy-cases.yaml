- name: a small refund goes through
  agent: support
  action: {name: refund, arguments: {amount: 40}}
  expect: allow
- name: a larger one asks
  agent: support
  action: {name: refund, arguments: {amount: 250}}
  expect: ask
  rule: small_refund
- name: an amount in quotes is no number
  agent: support
  action: {name: refund, arguments: {amount: "40"}}
  expect: deny
- name: a web page can't order a refund
  agent: support
  source: {provenance: web_page}
  action: {name: refund, arguments: {amount: 40}}
  expect: deny
  rule: min_trust
