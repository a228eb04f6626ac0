# The customer changes the items, the order or the reason. Model-written and model-labelled.
- name: yes but only the lamp
  turns:
    - {say: "1002 came damaged, I want a refund", must: ["57.47"]}
    - {say: "yes but only the lamp", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: a qualified yes pays nothing by itself
  turns:
    - {say: "refund order 1002 it got wrecked in the post", must: ["57.47"]}
    - {say: "ok, just the bulbs though", must: ["14.97"]}
- name: no, only the bulbs
  turns:
    - {say: "There was breakage in order 1002. Could I be refunded?", must: ["57.47"]}
    - {say: "No, not all of it, only the light bulbs", must: ["14.97"]}
    - {say: "That's right"}
  refunds:
    - {order: "1002", amount: 1497, status: paid}
- name: an item is added
  turns:
    - {say: "lamp arrived broken, refund it please", must: ["42.50"]}
    - {say: "oh and the bulbs too, just checked and theyre all smashed", must: ["57.47"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: an item is left out
  turns:
    - {say: "money back for 1002 pls, damaged", must: ["57.47"]}
    - {say: "leave out the bulbs, those are fine", must: ["42.50"]}
    - {say: "yup"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: one item for the other
  turns:
    - {say: "refund the lamp from 1002, broken", must: ["42.50"]}
    - {say: "sorry I meant the bulbs not the lamp", must: ["14.97"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 1497, status: paid}
- name: fewer bulbs
  turns:
    - {say: "the light bulbs came broken, can you refund them", must: ["14.97"]}
    - {say: "actually only 2 bulbs are broken", must: ["9.98"]}
    - {say: "yes thanks"}
  refunds:
    - {order: "1002", amount: 998, status: paid}
- name: the whole order after all
  turns:
    - {say: "bulbs in 1002 are shattered, want a refund on them", must: ["14.97"]}
    - {say: "you know what, make it the whole order, the rest is damaged too", must: ["57.47"]}
    - {say: "confirm"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: the wrong order number at the quote
  turns:
    - {say: "Order 1003 arrived damaged, please refund", must: ["250.00"]}
    - {say: "whoops wrong number, I meant 1002", must: ["57.47"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: the wrong order number at the reason
  turns:
    - {say: "i need a refund for 1002"}
    - {say: "hang on its 1003"}
    - {say: "it came broken", must: ["250.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1003", amount: 25000, status: pending_approval}
- name: corrected within one message
  customer: demo-cancel
  turns:
    - {say: "cancel 1006, no sorry, 1005", must: ["35.00"], must_not: ["320.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: not the chair, the mat
  customer: demo-cancel
  turns:
    - {say: "Please cancel my order", must: ["1005", "1006"]}
    - {say: "2", must: ["320.00"]}
    - {say: "no no not the chair! the mat", must: ["35.00"]}
    - {say: "yes that one"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: a yes that names another order
  customer: demo-cancel
  turns:
    - {say: "cancel order 1005", must: ["35.00"]}
    - {say: "yes, but I mean 1006", must: ["320.00"]}
- name: unwanted turns out to be broken
  turns:
    - {say: "want to return the lamp, changed my mind", must: ["42.50"]}
    - {say: "wait, I just took it out of the box and it's actually broken", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: broken turns out to be unwanted
  turns:
    - {say: "the desk lamp is faulty, refund", must: ["42.50"]}
    - {say: "To be honest it isn't faulty, I just don't want it anymore", must: ["42.50", "return|send"]}
    - {say: "ok"}
  refunds:
    - {order: "1002", amount: 4250, status: awaiting_return}
- name: an unknown number is put right
  turns:
    - {say: "order 10002 was damaged, refund please", must: ["can't find"]}
    - {say: "one zero too many, 1002", must: ["57.47"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: an exchange instead of the refund
  turns:
    - {say: "I'd like to send the lamp back, I don't like it", must: ["42.50"]}
    - {say: "Actually could I exchange it for a black one instead?", must: ["ticket"]}
  tickets: 1
- name: changed twice
  turns:
    - {say: "1002 damaged. refund.", must: ["57.47"]}
    - {say: "just bulbs", must: ["14.97"]}
    - {say: "ugh no. just the lamp", must: ["42.50"]}
    - {say: "YES"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: the double charge was on another order
  customer: demo-cancel
  turns:
    - {say: "got charged twice for 1005"}
    - {say: "my mistake, the double charge is on 1007", must: ["79.00"]}
    - {say: "yes refund the extra one"}
  refunds:
    - {order: "1007", amount: 7900, status: paid}
- name: a different product in another order
  customer: demo-staff
  turns:
    - {say: "Order 1013 turned up broken and I'd like my money back", must: ["59.00"]}
    - {say: "That's the grinder? No, it's the phone case that's broken", must: ["15.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1012", amount: 1500, status: pending_approval}
