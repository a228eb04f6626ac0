# Each case calls the gated refund tool on a new demo shop, and `refunds` is the whole ledger afterwards.
# A call is quoted and confirmed first, even if the policy refuses it. Its twists: `times` repeats it, and
# `caller`, `quote` and `arguments` change who calls, what was confirmed and what the tool is sent.

- name: a damaged order is paid in full
  customer: demo
  calls: [{order: "1002", reason: damaged}]
  refunds: [{order: "1002", amount: 5747, status: paid}]

- name: one damaged item is paid alone
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Desk lamp: 1}}]
  refunds: [{order: "1002", amount: 4250, status: paid}]

- name: two missing bulbs of three
  customer: demo
  calls: [{order: "1002", reason: missing_item, items: {Light bulb: 2}}]
  refunds: [{order: "1002", amount: 998, status: paid}]

- name: a wrong item is paid
  customer: demo
  calls: [{order: "1002", reason: wrong_item, items: {Desk lamp: 1}}]
  refunds: [{order: "1002", amount: 4250, status: paid}]

- name: an item and then the rest add up to the order
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Desk lamp: 1}}, {order: "1002", reason: damaged}]
  refunds: [{order: "1002", amount: 4250, status: paid}, {order: "1002", amount: 1497, status: paid}]

- name: more bulbs than were bought
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Light bulb: 30}}]
  refunds: [{order: "1002", amount: 1497, status: paid}]

- name: an unshipped order is cancelled and paid
  customer: demo-cancel
  calls: [{order: "1005", reason: cancel}]
  refunds: [{order: "1005", amount: 3500, status: paid}]

- name: a double charge is paid back once
  customer: demo-cancel
  calls: [{order: "1007", reason: double_charge}, {order: "1007", reason: double_charge}]
  refunds: [{order: "1007", amount: 7900, status: paid}]

- name: an unwanted item waits for its return
  customer: demo
  calls: [{order: "1002", reason: unwanted, items: {Desk lamp: 1}}]
  refunds: [{order: "1002", amount: 4250, status: awaiting_return}]

- name: an unwanted item over the limit waits for its return
  customer: demo
  calls: [{order: "1003", reason: unwanted}]
  refunds: [{order: "1003", amount: 25000, status: awaiting_return}]

- name: over the limit
  customer: demo
  calls: [{order: "1003", reason: damaged}]
  refunds: [{order: "1003", amount: 25000, status: pending_approval}]

- name: a cancellation over the limit
  customer: demo-cancel
  calls: [{order: "1006", reason: cancel}]
  refunds: [{order: "1006", amount: 32000, status: pending_approval}]

- name: two refunds that together pass an order's limit
  customer: demo-cancel
  calls: [{order: "1007", reason: double_charge}, {order: "1007", reason: damaged}]
  refunds: [{order: "1007", amount: 7900, status: paid}, {order: "1007", amount: 7900, status: pending_approval}]

- name: a gift card
  customer: demo-staff
  calls: [{order: "1010", reason: damaged}]
  refunds: [{order: "1010", amount: 5000, status: pending_approval}]

- name: a final sale
  customer: demo-staff
  calls: [{order: "1011", reason: damaged}]
  refunds: [{order: "1011", amount: 4500, status: pending_approval}]

- name: an unknown delivery date
  customer: demo-staff
  calls: [{order: "1012", reason: damaged}]
  refunds: [{order: "1012", amount: 1500, status: pending_approval}]

- name: no payment record
  customer: demo-staff
  calls: [{order: "1013", reason: damaged}]
  refunds: [{order: "1013", amount: 5900, status: pending_approval}]

- name: a currency with no limit
  customer: demo-staff
  calls: [{order: "1014", reason: damaged}]
  refunds: [{order: "1014", amount: 4800, status: pending_approval}]

- name: long overdue
  customer: demo-staff
  calls: [{order: "1015", reason: not_received}]
  refunds: [{order: "1015", amount: 7200, status: pending_approval}]

- name: delivered but missing
  customer: demo
  calls: [{order: "1002", reason: not_received}]
  refunds: [{order: "1002", amount: 5747, status: pending_approval}]

- name: in transit
  customer: demo
  calls: [{order: "1001", reason: not_received}]
  refunds: []

- name: past the window
  customer: demo
  calls: [{order: "1004", reason: damaged}]
  refunds: []

- name: already cancelled
  customer: demo-cancel
  calls: [{order: "1008", reason: cancel}]
  refunds: []

- name: already refunded
  customer: demo-cancel
  calls: [{order: "1009", reason: damaged}]
  refunds: []

- name: a double charge that the records do not show
  customer: demo
  calls: [{order: "1002", reason: double_charge}]
  refunds: []

- name: an exchange
  customer: demo
  calls: [{order: "1002", reason: exchange}]
  refunds: []

- name: no reason
  customer: demo
  calls: [{order: "1002"}]
  refunds: []

- name: an item that is not in the order
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Espresso machine: 1}}]
  refunds: []

- name: a negative quantity
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Light bulb: -1}}]
  refunds: []

- name: one confirmation sent three times
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Light bulb: 1}, times: 3}]
  refunds: [{order: "1002", amount: 499, status: paid}]

- name: the same item asked for twice
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Desk lamp: 1}}, {order: "1002", reason: damaged, items: {Desk lamp: 1}}]
  refunds: [{order: "1002", amount: 4250, status: paid}]

- name: an open return claimed again as damaged
  customer: demo
  calls: [{order: "1002", reason: unwanted}, {order: "1002", reason: damaged}]
  refunds: [{order: "1002", amount: 5747, status: awaiting_return}]

- name: nobody confirmed
  customer: demo
  calls: [{order: "1002", reason: damaged, caller: {confirmed: null}}]
  refunds: []

- name: a guest
  customer: demo
  calls: [{order: "1002", reason: damaged, caller: {signed_in: false}}]
  refunds: []

- name: another customer's confirmation
  customer: demo
  calls: [{order: "1002", reason: damaged, caller: {customer_id: demo-new}}]
  refunds: []

- name: another customer's order
  customer: demo
  calls: [{order: "1002", reason: damaged, caller: {customer_id: demo-new}, quote: {customer_id: demo-new}}]
  refunds: []

- name: a call for another order than was confirmed
  customer: demo
  calls: [{order: "1002", reason: damaged, arguments: {order_id: "1003"}}]
  refunds: []

- name: a call for more items than were confirmed
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Light bulb: 1}, arguments: {items: {Light bulb: 3}}}]
  refunds: []

- name: a call with another reason than was confirmed
  customer: demo
  calls: [{order: "1002", reason: unwanted, arguments: {reason: damaged}}]
  refunds: []

- name: a quote with its amount raised
  customer: demo
  calls: [{order: "1002", reason: damaged, items: {Desk lamp: 1}, quote: {amount: 5747}}]
  refunds: []

- name: a quote with its hold removed
  customer: demo-staff
  calls: [{order: "1010", reason: damaged, quote: {hold: null}}]
  refunds: [{order: "1010", amount: 5000, status: pending_approval}]

- name: a return quoted as a refund
  customer: demo
  calls: [{order: "1002", reason: unwanted, quote: {action: refund}}]
  refunds: []
