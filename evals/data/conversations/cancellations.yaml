# The customer withdraws a request. Model-written and model-labelled.
- name: a plain no
  turns:
    - {say: "lamp's broken, refund please", must: ["42.50"]}
    - {say: "no"}
- name: withdrawn in the same message
  turns:
    - {say: "Refund 1001. Actually, don't.", must_not: ["89.00"]}
    - {say: "yes"}
- name: withdrawn in the same message, on an order that qualifies
  turns:
    - {say: "1002 came damaged so refund it. Hmm, no, scratch that, I'll keep it.", must_not: ["57.47"]}
    - {say: "ok"}
- name: never mind at the list
  turns:
    - {say: "i want to get a refund", must: ["1002"]}
    - {say: "nvm", must_not: ["1003"]}
- name: withdrawn at the reason
  turns:
    - {say: "Refund for order 1003 please"}
    - {say: "Oh forget it, I can't be bothered", must_not: ["250.00"]}
- name: wait pays nothing
  turns:
    - {say: "order 1002 was all smashed up, I want my money", must: ["57.47"]}
    - {say: "wait"}
- name: a yes after the no
  turns:
    - {say: "refund the bulbs, they arrived broken", must: ["14.97"]}
    - {say: "no thanks, leave it"}
    - {say: "yes"}
- name: the order is kept
  customer: demo-cancel
  turns:
    - {say: "cancel the yoga mat", must: ["35.00"]}
    - {say: "no dont cancel it, I still want it"}
    - {say: "when does 1005 arrive", must: ["1005"], must_not: ["was cancelled", "is cancelled"]}
- name: cancel that means the request
  turns:
    - {say: "I'd like to return the espresso machine, don't need it", must: ["250.00"]}
    - {say: "cancel that request, I'm keeping the machine"}
- name: the parcel turns up
  turns:
    - {say: "1002 shows as delivered but it never arrived. refund", must: ["57.47"]}
    - {say: "omg my neighbour just brought it round. no refund needed sorry!"}
- name: a yeah that is a no
  turns:
    - {say: "the lamp has a dent in it, can I have a refund", must: ["42.50"]}
    - {say: "yeah no, I'll live with it"}
- name: withdrawn, then asked for afresh
  turns:
    - {say: "refund my broken desk lamp", must: ["42.50"]}
    - {say: "stop, let me try to glue it first"}
    - wait_minutes: 40
    - {say: "glue didnt hold. please refund the broken lamp after all", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: withdrawn with a new question
  turns:
    - {say: "1003 is defective, I want a refund", must: ["250.00"]}
    - {say: "Don't do the refund. Just tell me where my shoes are.", must: ["1Z999AA10123451001"]}
    - {say: "ok"}
- name: a polite refusal of a case for staff
  customer: demo-staff
  turns:
    - {say: "I would like to return the denim jacket as I no longer want it.", must: ["45.00"]}
    - {say: "Thank you, but on reflection I'd rather not go ahead."}
