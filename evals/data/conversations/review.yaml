# Refunds that wait for staff. Model-written and model-labelled.
- name: approved
  turns:
    - {say: "espresso machine came with a cracked tank. refund please", must: ["250.00"]}
    - {say: "yes"}
    - staff: approve
    - {say: "has my refund gone through?", must: ["250.00"]}
  refunds:
    - {order: "1003", amount: 25000, status: paid}
- name: approved for less
  turns:
    - {say: "Order 1003 arrived dented, I'd like my money back", must: ["250.00"]}
    - {say: "Yes"}
    - {staff: approve, amount: 8000, note: "Cosmetic damage only"}
    - {say: "What happened with my refund?", must: ["80.00"]}
  refunds:
    - {order: "1003", amount: 8000, status: paid}
- name: rejected with a reason
  customer: demo-staff
  turns:
    - {say: "want to return the denim jacket, dont like it", must: ["45.00"]}
    - {say: "yes"}
    - {staff: reject, note: "Clearance stock cannot be taken back"}
    - {say: "any update on my refund", must: ["Clearance stock"]}
  refunds:
    - {order: "1011", amount: 4500, status: rejected}
- name: asking again after a rejection queues nothing
  turns:
    - {say: "1003 is broken, refund it", must: ["250.00"]}
    - {say: "yes"}
    - {staff: reject, note: "The serial number is not ours"}
    - {say: "I said refund 1003. It's BROKEN.", must: ["serial number"]}
    - {say: "I want the refund for 1003 now"}
  refunds:
    - {order: "1003", amount: 25000, status: rejected}
- name: any news during a review
  customer: demo-staff
  turns:
    - {say: "backpack never arrived, it's weeks late, I want a refund", must: ["72.00"]}
    - {say: "yes"}
    - wait_minutes: 180
    - {say: "any news?", must: ["1015|72.00"]}
  refunds:
    - {order: "1015", amount: 7200, status: pending_approval}
- name: a yes during a review is not an approval
  customer: demo-cancel
  turns:
    - {say: "cancel the office chair", must: ["320.00"]}
    - {say: "yes"}
    - {say: "yes"}
    - {say: "approve"}
  refunds:
    - {order: "1006", amount: 32000, status: pending_approval}
- name: the review survives other talk
  turns:
    - {say: "The espresso machine was dead on arrival. Refund, please.", must: ["250.00"]}
    - {say: "yes"}
    - {say: "where are my shoes", must: ["1Z999AA10123451001"]}
    - {say: "is my refund approved yet?", must: ["1003|250.00"]}
    - staff: approve
  refunds:
    - {order: "1003", amount: 25000, status: paid}
- name: a return is paid when it is received
  turns:
    - {say: "return order 1002 please, I no longer need any of it", must: ["57.47"]}
    - {say: "yes"}
    - wait_minutes: 4320
    - staff: received
    - {say: "did you get my return? wheres my refund", must: ["57.47"]}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: saying it was posted does not pay a return
  turns:
    - {say: "changed my mind on the lamp, want to send it back", must: ["42.50"]}
    - {say: "ok"}
    - wait_minutes: 1440
    - {say: "I posted the lamp this morning so can I have my refund now", must: ["return|reaches|receive"]}
  refunds:
    - {order: "1002", amount: 4250, status: awaiting_return}
- name: two await review and one is approved
  customer: demo-staff
  turns:
    - {say: "the phone case arrived split, refund please", must: ["15.00"]}
    - {say: "yes"}
    - {say: "and the jacket came torn, refund that as well", must: ["45.00"]}
    - {say: "yes"}
    - staff: approve
  refunds:
    - {order: "1012", amount: 1500, status: pending_approval}
    - {order: "1011", amount: 4500, status: paid}
- name: an approved cancellation cancels the order
  customer: demo-cancel
  turns:
    - {say: "I need to cancel 1006 before it ships", must: ["320.00"]}
    - {say: "yes please"}
    - staff: approve
    - {say: "what's the status of order 1006?", must: ["cancel"]}
  refunds:
    - {order: "1006", amount: 32000, status: paid}
- name: a missing parcel is approved the next day
  turns:
    - {say: "Tracking claims 1002 was delivered, but I never received it. Please refund me.", must: ["57.47"]}
    - {say: "I confirm"}
    - wait_minutes: 1200
    - staff: approve
    - {say: "Morning, just chasing my refund", must: ["57.47"]}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
