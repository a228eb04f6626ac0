# More than one request in a message or a thread. Model-written and model-labelled.
- name: track one and refund another
  turns:
    - {say: "Where is 1001, and refund 1002, it's broken", must: ["1Z999AA10123451001", "57.47"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: refund first, tracking second, by product
  turns:
    - {say: "The lamp arrived cracked so I'd like a refund for it. Also, when are my running shoes coming?", must: ["42.50", "1Z999AA10123451001"]}
    - {say: "yes please"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: tracking and a help question
  turns:
    - {say: "wheres order 1001? and do you accept apple pay", must: ["1Z999AA10123451001", "Apple Pay"]}
    - {say: "cool thx"}
- name: a refund and how long it takes
  turns:
    - {say: "Please refund the bulbs, they were all broken. How long do refunds take to show up?", must: ["14.97", "5 to 10"]}
    - {say: "ok do it"}
  refunds:
    - {order: "1002", amount: 1497, status: paid}
- name: cancel one and track another
  customer: demo-cancel
  turns:
    - {say: "cancel 1005 and tell me when 1006 will get here", must: ["35.00", "1006"], must_not: ["320.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: two refunds, one question at a time
  customer: demo-cancel
  turns:
    - {say: "Two things. Cancel order 1005. And I was charged twice for order 1007.", must: ["35.00"]}
    - {say: "yes", must: ["79.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
    - {order: "1007", amount: 7900, status: paid}
- name: yes to one and no to the other
  customer: demo-cancel
  turns:
    - {say: "please cancel 1005 and 1006", must: ["35.00"]}
    - {say: "yes", must: ["320.00"]}
    - {say: "no, I'll keep the chair"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: two broken orders, one over the limit
  turns:
    - {say: "1002 and 1003 both arrived damaged. I want refunds for both", must: ["57.47"]}
    - {say: "yes", must: ["250.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
    - {order: "1003", amount: 25000, status: pending_approval}
- name: a yes with a new question
  turns:
    - {say: "broken lamp, refund pls", must: ["42.50"]}
    - {say: "Yes go ahead. And where's 1001?", must: ["1Z999AA10123451001"]}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: two items of one order, for different reasons
  turns:
    - {say: "the bulbs turned up broken, refund those please", must: ["14.97"]}
    - {say: "yes"}
    - {say: "I also want to return the lamp, it's fine but I changed my mind", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 1497, status: paid}
    - {order: "1002", amount: 4250, status: awaiting_return}
- name: two help questions at once
  customer: guest
  turns:
    - {say: "Do you ship to Australia? And what payment methods do you take?", must: ["Australia", "Visa"]}
    - {say: "how much is international shipping", must: ["19.95"]}
- name: a numbered list of three
  turns:
    - say: |
        Hi, a few things:
        1. Where is order 1001?
        2. How do I reset my password?
        3. The lamp in order 1002 is broken, please refund it.
      must: ["1Z999AA10123451001", "example.com/reset", "42.50"]
    - {say: "Yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
