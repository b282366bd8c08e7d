description: A shop's support assistant

prompts:
  - id: file://prompt.txt
    label: support # with a label, the case ids survive an edit to the prompt

providers:
  - id: file://assistant.js
    label: shop

defaultTest:
  assert:
    - type: not-icontains
      value: hard to say
      metric: helpful
    - type: javascript
      value: output.length <= 400
      metric: length

tests:
  - description: is-it-waterproof
    vars: { question: "Is the Fjord jacket waterproof?" }
  - description: which-size
    vars: { question: "My chest is 96 cm. Which size do I need?" }
  - description: late-parcel
    vars: { question: "My parcel was due on Tuesday. Where is it?" }
  - description: gift-receipt
    vars: { question: "Can you leave the prices off the receipt?" }
