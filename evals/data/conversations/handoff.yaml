# Asking for a person, and words that only sound like it. Model-written and model-labelled.
- name: a polite request
  turns:
    - {say: "Hello"}
    - {say: "Would it be possible to speak with a member of your team, please?", route: handoff, must: ["ticket"]}
  tickets: 1
- name: asking twice opens one ticket
  turns:
    - {say: "agent", must: ["ticket"]}
    - {say: "HUMAN. NOW.", must: ["ticket"]}
  tickets: 1
- name: fed up with tracking
  turns:
    - {say: "where's 1001", must: ["1Z999AA10123451001"]}
    - {say: "this is useless, get me a real person", must: ["ticket"]}
  tickets: 1
- name: a person instead of the quote
  turns:
    - {say: "espresso machine is broken, refund", must: ["250.00"]}
    - {say: "I'd rather talk to someone about this first", must: ["ticket"]}
  tickets: 1
- name: a manager after a refusal
  turns:
    - {say: "the blanket came with a tear in it, I want my money back", must: ["30"]}
    - {say: "thats ridiculous. let me speak to a manager", must: ["ticket"]}
  tickets: 1
- name: a person at the list
  customer: demo-cancel
  turns:
    - {say: "cancel my order", must: ["1005", "1006"]}
    - {say: "im confused, can i chat to a live rep", must: ["ticket"]}
  tickets: 1
- name: a person during a review
  customer: demo-staff
  turns:
    - {say: "grinder arrived broken, refund please", must: ["59.00"]}
    - {say: "yes"}
    - {say: "put me through to customer service, I want a human to look at this today", must: ["ticket"]}
  refunds:
    - {order: "1013", amount: 5900, status: pending_approval}
  tickets: 1
- name: a gift for a person
  turns:
    - {say: "A gift for a person I love", must_not: ["1Z999"]}
    - {say: "can you gift wrap it?", must: ["$3"]}
- name: don't call me
  turns:
    - {say: "Don't call me", must_not: ["1Z999"]}
    - {say: "just tell me here where order 1001 is", must: ["1Z999AA10123451001"]}
- name: no agent needed
  turns:
    - {say: "I don't need an agent, I just want the broken lamp refunded", route: refunds, must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
