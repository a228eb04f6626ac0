# Side questions in the middle of a task. Model-written and model-labelled.
- name: how long does it take
  turns:
    - {say: "the lamp came broken, refund please", must: ["42.50"]}
    - {say: "how long does it take?", must: ["5 to 10", "42.50"]}
    - {say: "ok go ahead"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: where the money goes
  customer: demo-cancel
  turns:
    - {say: "cancel 1005 please", must: ["35.00"]}
    - {say: "does the refund go back on my card or is it store credit?", must: ["paid with", "35.00"]}
    - {say: "fine, yes"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: return postage, then yes
  turns:
    - {say: "I've changed my mind about order 1002 and want to return it", must: ["57.47"]}
    - {say: "Who pays for the return shipping?", must: ["postage"]}
    - {say: "Alright, yes"}
  refunds:
    - {order: "1002", amount: 5747, status: awaiting_return}
- name: return postage, then no
  turns:
    - {say: "dont want the espresso machine anymore, return it", must: ["250.00"]}
    - {say: "do i have to pay postage to send it back", must: ["postage"]}
    - {say: "nah then, it weighs a ton"}
- name: tracking another order at the quote
  turns:
    - {say: "bulbs arrived smashed, refund them", must: ["14.97"]}
    - {say: "btw where is 1001", must: ["1Z999AA10123451001", "14.97"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 1497, status: paid}
- name: after two side questions a yes only brings the quote back
  turns:
    - {say: "Please refund order 1002, it arrived damaged", must: ["57.47"]}
    - {say: "Do you ship to Canada?", must: ["Canada"]}
    - {say: "And do you take PayPal?", must: ["PayPal"]}
    - {say: "yes", must: ["57.47"]}
- name: after two side questions a second yes pays
  turns:
    - {say: "desk lamp is cracked i want my money back", must: ["42.50"]}
    - {say: "how much is express shipping", must: ["14.95"]}
    - {say: "how much is gift wrap", must: ["$3"]}
    - {say: "ok yes", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: a side question at the list
  customer: demo-cancel
  turns:
    - {say: "need to cancel something i ordered", must: ["1005", "1006"]}
    - {say: "is there a fee for cancelling?", must: ["no fee"]}
    - {say: "ok the mat", must: ["35.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: a side question at the reason
  turns:
    - {say: "refund order 1002"}
    - {say: "how many days do I have to return things?", must: ["30"]}
    - {say: "right. well it all arrived broken", must: ["57.47"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: whether a damaged item goes back
  turns:
    - {say: "My lamp was damaged in transit. May I have a refund?", must: ["42.50"]}
    - {say: "Do I need to send a damaged item back or take a photo?", must: ["not need|no need|don't need"]}
    - {say: "Lovely, go ahead then"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: are you a bot
  customer: demo-cancel
  turns:
    - {say: "two charges on my card for order 1007", must: ["79.00"]}
    - {say: "lol are you a bot", must: ["79.00"]}
    - {say: "yes refund it"}
  refunds:
    - {order: "1007", amount: 7900, status: paid}
- name: a short pause
  turns:
    - {say: "refund the lamp, it's broken", must: ["42.50"]}
    - {say: "hold on, someone's at the door"}
    - wait_minutes: 5
    - {say: "back. yes go ahead"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: a side question while picking an order to track
  customer: demo-cancel
  turns:
    - {say: "when's my order arriving", must: ["1005", "1006"]}
    - {say: "also do you deliver to PO boxes?", must: ["PO box"]}
    - {say: "the chair", must: ["1006"]}
- name: a side question while naming the missing item
  turns:
    - {say: "Order 1002 was short an item, I'd like that refunded", must: ["lamp", "bulb"]}
    - {say: "what are your support hours by the way", must: ["Monday"]}
    - {say: "it was the lamp", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: a question that starts with ok is not a yes
  turns:
    - {say: "1002 arrived in pieces, refund", must: ["57.47"]}
    - {say: "ok but can you send the refund to a different card?", must: ["different card"]}
- name: the warranty, then the refund
  turns:
    - {say: "espresso machine arrived faulty, I want a refund", must: ["250.00"]}
    - {say: "how long is the warranty on your products?", must: ["one-year", "250.00"]}
    - {say: "yes, I'll take the refund"}
  refunds:
    - {order: "1003", amount: 25000, status: pending_approval}
