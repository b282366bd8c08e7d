description: A shop's support assistant

prompts:
  - "A customer asks: {{question}}"

providers:
  - echo

defaultTest:
  assert:
    - type: icontains
      value: customer
      metric: helpful

tests:
  - description: hours
    vars: { question: "When do you open?" }
  - description: refund
    vars: { question: "Can I send it back?" }
    assert:
      - type: contains
        value: "30 days"
  - vars: { question: "Is it waterproof?" }
    assert:
      - type: contains
        value: waterproof
