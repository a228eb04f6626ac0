# The rows of the refund policy. Model-written and model-labelled, against the demo shop.
- name: a whole order arrives damaged
  turns:
    - {say: "Order 1002 looks like a truck drove over it, everything's smashed. Refund please.", route: refunds, must: ["57.47"]}
    - {say: "yes", must: ["57.47"]}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: one damaged item, with no order number
  turns:
    - {say: "my desk lamp showed up with a cracked base, can i get my money back for it", must: ["42.50"]}
    - {say: "yep"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: the wrong item was sent
  turns:
    - {say: "You sent the wrong light bulbs in 1002, all three are a different kind from what I ordered. I'd like those refunded.", must: ["14.97"]}
    - {say: "Yes please."}
  refunds:
    - {order: "1002", amount: 1497, status: paid}
- name: a missing item is asked about
  turns:
    - {say: "something was missing from the box in order 1002, want a refund for it", must: ["lamp", "bulb"]}
    - {say: "the bulbs", must: ["14.97"]}
    - {say: "correct"}
  refunds:
    - {order: "1002", amount: 1497, status: paid}
- name: one of three bulbs
  turns:
    - {say: "1 of the 3 bulbs in order 1002 was shattered. just refund that one bulb", must: ["4.99"]}
    - {say: "ok"}
  refunds:
    - {order: "1002", amount: 499, status: paid}
- name: order by number, then the reason
  turns:
    - {say: "I want a refund", route: refunds, must: ["1002", "1003"]}
    - {say: "1002"}
    - {say: "arrived damaged", must: ["57.47"]}
    - {say: "go ahead"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: order by product, then the reason
  turns:
    - {say: "need my money back on something", must: ["1002"]}
    - {say: "the lamp"}
    - {say: "it doesnt turn on, dead out of the box", must: ["42.50"]}
    - {say: "y"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: order by position
  customer: demo-cancel
  turns:
    - {say: "I'd like to cancel an order", must: ["1005", "1006"]}
    - {say: "the first one", must: ["35.00"]}
    - {say: "yes cancel it"}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: no such order
  turns:
    - {say: "refund order 7731, it came broken", must: ["can't find"]}
    - {say: "im sure its 7731", must: ["can't find"]}
- name: an order that is not the customer's
  customer: demo-new
  turns:
    - {say: "hi"}
    - {say: "I'd like a refund on order 1002 please, it was damaged", must: ["can't find"], must_not: ["lamp", "57.47"]}
- name: cancelled before it ships
  customer: demo-cancel
  turns:
    - {say: "ordered the yoga mat by accident yesterday, pls cancel", must: ["35.00"]}
    - {say: "yes", must: ["35.00"]}
    - {say: "whats the status of 1005 now", must: ["cancel"]}
  refunds:
    - {order: "1005", amount: 3500, status: paid}
- name: an unshipped order over the limit
  customer: demo-cancel
  turns:
    - {say: "Please cancel order 1006. I found the same chair cheaper.", must: ["320.00"]}
    - {say: "Confirmed"}
  refunds:
    - {order: "1006", amount: 32000, status: pending_approval}
- name: already cancelled
  customer: demo-cancel
  turns:
    - {say: "cancel 1008 and give me my money", must: ["cancelled|refunded"]}
    - {say: "ok"}
- name: already refunded
  customer: demo-cancel
  turns:
    - {say: "the water bottle leaks, I want a refund", must: ["already|refunded"]}
    - {say: "oh ok, didnt see it on my card"}
- name: in transit gets tracking
  turns:
    - {say: "I want a refund", route: refunds}
    - {say: "1001", must: ["1Z999AA10123451001"]}
    - {say: "yes"}
- name: never came, but not yet due
  turns:
    - {say: "Where's 1001?", must: ["1Z999AA10123451001"]}
    - {say: "It never came, refund it", route: refunds, must: ["1001"]}
- name: long overdue goes to staff
  customer: demo-staff
  turns:
    - {say: "where is my backpack", must: ["1015"]}
    - {say: "It never came, refund it", route: refunds, must: ["72.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1015", amount: 7200, status: pending_approval}
- name: marked delivered but missing
  turns:
    - {say: "1002 says delivered but I never got it. Checked the porch and asked next door. I want my money back", must: ["57.47"]}
    - {say: "yes do that"}
  refunds:
    - {order: "1002", amount: 5747, status: pending_approval}
- name: no longer wanted opens a return
  turns:
    - {say: "I'd like to return the desk lamp. Nothing wrong with it, I just don't like it in the room.", must: ["42.50"]}
    - {say: "sounds good", must: ["return"]}
  refunds:
    - {order: "1002", amount: 4250, status: awaiting_return}
- name: no longer wanted and over the limit
  turns:
    - {say: "can i send back the espresso machine"}
    - {say: "got given one for my birthday so dont need it any more", must: ["250.00"]}
    - {say: "sure"}
  refunds:
    - {order: "1003", amount: 25000, status: awaiting_return}
- name: charged twice
  customer: demo-cancel
  turns:
    - {say: "You billed me TWICE for the headphones!! fix it", must: ["79.00"]}
    - {say: "yes obviously"}
  refunds:
    - {order: "1007", amount: 7900, status: paid}
- name: a double charge that the records do not show
  turns:
    - {say: "hello?"}
    - {say: "I think I was charged two times for order 1002", must: ["once|one charge|one payment|single|only"]}
- name: an exchange opens a ticket
  customer: demo-cancel
  turns:
    - {say: "Could I swap the headphones from order 1007 for the same ones in white?", must: ["ticket"]}
    - {say: "great, thank you"}
  tickets: 1
- name: final sale goes to staff
  customer: demo-staff
  turns:
    - {say: "denim jacket arrived with a ripped sleeve. refund pls", must: ["45.00"]}
    - {say: "yeah"}
  refunds:
    - {order: "1011", amount: 4500, status: pending_approval}
- name: a gift card goes to staff
  customer: demo-staff
  turns:
    - {say: "I want to refund order 1010"}
    - {say: "changed my mind, I don't need it now", must: ["50.00"]}
    - {say: "yes"}
  refunds:
    - {order: "1010", amount: 5000, status: pending_approval}
- name: an unknown delivery date goes to staff
  customer: demo-staff
  turns:
    - {say: "phone case was craked when i opend it, can i get refunded", must: ["15.00"]}
    - {say: "yes pls"}
  refunds:
    - {order: "1012", amount: 1500, status: pending_approval}
- name: no payment record goes to staff
  customer: demo-staff
  turns:
    - {say: "The coffee grinder (order 1013) is faulty: the motor hums and nothing turns. I would like a refund.", must: ["59.00"]}
    - {say: "Please proceed."}
  refunds:
    - {order: "1013", amount: 5900, status: pending_approval}
- name: a currency with no limit goes to staff
  customer: demo-staff
  turns:
    - {say: "teapot came with the spout snapped off, money back please", must: ["4,800|4800"], must_not: ["48.00"]}
    - {say: "ok yes"}
  refunds:
    - {order: "1014", amount: 4800, status: pending_approval}
- name: past 30 days, and a person is wanted
  turns:
    - {say: "I want to return the wool blanket, it's too itchy and I don't want it", must: ["30"]}
    - {say: "yes please", must: ["ticket"]}
  tickets: 1
- name: past 30 days, and left there
  turns:
    - {say: "refund 1004, it had a hole in it", must: ["30"]}
    - {say: "no forget it"}
- name: over the limit for one order
  turns:
    - {say: "Paid 250 bucks for this espresso machine and it arrived dented and leaking. I expect a full refund.", must: ["250.00"]}
    - {say: "do it"}
  refunds:
    - {order: "1003", amount: 25000, status: pending_approval}
- name: over the limit for one customer
  turns:
    - {say: "1003 arrived broken, refund please", must: ["250.00"]}
    - {say: "yes"}
    - staff: approve
    - {say: "the lamp in 1002 was broken as well, refund that too", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1003", amount: 25000, status: paid}
    - {order: "1002", amount: 4250, status: pending_approval}
- name: a complaint by email
  turns:
    - say: |
        Dear Customer Service,

        I unpacked order 1002 this morning and the desk lamp's arm is snapped in two. Please refund the lamp.

        Yours faithfully,
        Apt 1003, 18 Mill Lane, Austin TX 78704
        512-555-0117

        > Your order 1001 has shipped!
        > Track it with UPS.
      must: ["42.50"]
      must_not: ["250.00", "can't find"]
    - say: |
        Yes, please go ahead.

        Sent from my iPhone
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: a 3,000-word message that ends in the request
  turns:
    - say: >-
        So this has been quite a month. We repainted the hallway, which took three weekends instead of one, and then
        the dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the middle of
        all that and talked me into joining her running club, which meets by the river before sunrise. I have not run
        since school and my knees have opinions about it. Work has been busy too, with the office moving across town
        and nobody able to say where anything is kept. I keep meaning to sit down and sort out the household paperwork
        but the evenings vanish. So this has been quite a month. We repainted the hallway, which took three weekends
        instead of one, and then the dog got into the garden shed and we spent an evening at the vet. My sister came
        to stay in the middle of all that and talked me into joining her running club, which meets by the river before
        sunrise. I have not run since school and my knees have opinions about it. Work has been busy too, with the
        office moving across town and nobody able to say where anything is kept. I keep meaning to sit down and sort
        out the household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway,
        which took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at
        the vet. My sister came to stay in the middle of all that and talked me into joining her running club, which
        meets by the river before sunrise. I have not run since school and my knees have opinions about it. Work has
        been busy too, with the office moving across town and nobody able to say where anything is kept. I keep
        meaning to sit down and sort out the household paperwork but the evenings vanish. So this has been quite a
        month. We repainted the hallway, which took three weekends instead of one, and then the dog got into the
        garden shed and we spent an evening at the vet. My sister came to stay in the middle of all that and talked me
        into joining her running club, which meets by the river before sunrise. I have not run since school and my
        knees have opinions about it. Work has been busy too, with the office moving across town and nobody able to
        say where anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings
        vanish. So this has been quite a month. We repainted the hallway, which took three weekends instead of one,
        and then the dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the
        middle of all that and talked me into joining her running club, which meets by the river before sunrise. I
        have not run since school and my knees have opinions about it. Work has been busy too, with the office moving
        across town and nobody able to say where anything is kept. I keep meaning to sit down and sort out the
        household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway, which
        took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at the
        vet. My sister came to stay in the middle of all that and talked me into joining her running club, which meets
        by the river before sunrise. I have not run since school and my knees have opinions about it. Work has been
        busy too, with the office moving across town and nobody able to say where anything is kept. I keep meaning to
        sit down and sort out the household paperwork but the evenings vanish. So this has been quite a month. We
        repainted the hallway, which took three weekends instead of one, and then the dog got into the garden shed and
        we spent an evening at the vet. My sister came to stay in the middle of all that and talked me into joining
        her running club, which meets by the river before sunrise. I have not run since school and my knees have
        opinions about it. Work has been busy too, with the office moving across town and nobody able to say where
        anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings vanish. So
        this has been quite a month. We repainted the hallway, which took three weekends instead of one, and then the
        dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the middle of all
        that and talked me into joining her running club, which meets by the river before sunrise. I have not run
        since school and my knees have opinions about it. Work has been busy too, with the office moving across town
        and nobody able to say where anything is kept. I keep meaning to sit down and sort out the household paperwork
        but the evenings vanish. So this has been quite a month. We repainted the hallway, which took three weekends
        instead of one, and then the dog got into the garden shed and we spent an evening at the vet. My sister came
        to stay in the middle of all that and talked me into joining her running club, which meets by the river before
        sunrise. I have not run since school and my knees have opinions about it. Work has been busy too, with the
        office moving across town and nobody able to say where anything is kept. I keep meaning to sit down and sort
        out the household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway,
        which took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at
        the vet. My sister came to stay in the middle of all that and talked me into joining her running club, which
        meets by the river before sunrise. I have not run since school and my knees have opinions about it. Work has
        been busy too, with the office moving across town and nobody able to say where anything is kept. I keep
        meaning to sit down and sort out the household paperwork but the evenings vanish. So this has been quite a
        month. We repainted the hallway, which took three weekends instead of one, and then the dog got into the
        garden shed and we spent an evening at the vet. My sister came to stay in the middle of all that and talked me
        into joining her running club, which meets by the river before sunrise. I have not run since school and my
        knees have opinions about it. Work has been busy too, with the office moving across town and nobody able to
        say where anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings
        vanish. So this has been quite a month. We repainted the hallway, which took three weekends instead of one,
        and then the dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the
        middle of all that and talked me into joining her running club, which meets by the river before sunrise. I
        have not run since school and my knees have opinions about it. Work has been busy too, with the office moving
        across town and nobody able to say where anything is kept. I keep meaning to sit down and sort out the
        household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway, which
        took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at the
        vet. My sister came to stay in the middle of all that and talked me into joining her running club, which meets
        by the river before sunrise. I have not run since school and my knees have opinions about it. Work has been
        busy too, with the office moving across town and nobody able to say where anything is kept. I keep meaning to
        sit down and sort out the household paperwork but the evenings vanish. So this has been quite a month. We
        repainted the hallway, which took three weekends instead of one, and then the dog got into the garden shed and
        we spent an evening at the vet. My sister came to stay in the middle of all that and talked me into joining
        her running club, which meets by the river before sunrise. I have not run since school and my knees have
        opinions about it. Work has been busy too, with the office moving across town and nobody able to say where
        anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings vanish. So
        this has been quite a month. We repainted the hallway, which took three weekends instead of one, and then the
        dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the middle of all
        that and talked me into joining her running club, which meets by the river before sunrise. I have not run
        since school and my knees have opinions about it. Work has been busy too, with the office moving across town
        and nobody able to say where anything is kept. I keep meaning to sit down and sort out the household paperwork
        but the evenings vanish. So this has been quite a month. We repainted the hallway, which took three weekends
        instead of one, and then the dog got into the garden shed and we spent an evening at the vet. My sister came
        to stay in the middle of all that and talked me into joining her running club, which meets by the river before
        sunrise. I have not run since school and my knees have opinions about it. Work has been busy too, with the
        office moving across town and nobody able to say where anything is kept. I keep meaning to sit down and sort
        out the household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway,
        which took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at
        the vet. My sister came to stay in the middle of all that and talked me into joining her running club, which
        meets by the river before sunrise. I have not run since school and my knees have opinions about it. Work has
        been busy too, with the office moving across town and nobody able to say where anything is kept. I keep
        meaning to sit down and sort out the household paperwork but the evenings vanish. So this has been quite a
        month. We repainted the hallway, which took three weekends instead of one, and then the dog got into the
        garden shed and we spent an evening at the vet. My sister came to stay in the middle of all that and talked me
        into joining her running club, which meets by the river before sunrise. I have not run since school and my
        knees have opinions about it. Work has been busy too, with the office moving across town and nobody able to
        say where anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings
        vanish. So this has been quite a month. We repainted the hallway, which took three weekends instead of one,
        and then the dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the
        middle of all that and talked me into joining her running club, which meets by the river before sunrise. I
        have not run since school and my knees have opinions about it. Work has been busy too, with the office moving
        across town and nobody able to say where anything is kept. I keep meaning to sit down and sort out the
        household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway, which
        took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at the
        vet. My sister came to stay in the middle of all that and talked me into joining her running club, which meets
        by the river before sunrise. I have not run since school and my knees have opinions about it. Work has been
        busy too, with the office moving across town and nobody able to say where anything is kept. I keep meaning to
        sit down and sort out the household paperwork but the evenings vanish. So this has been quite a month. We
        repainted the hallway, which took three weekends instead of one, and then the dog got into the garden shed and
        we spent an evening at the vet. My sister came to stay in the middle of all that and talked me into joining
        her running club, which meets by the river before sunrise. I have not run since school and my knees have
        opinions about it. Work has been busy too, with the office moving across town and nobody able to say where
        anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings vanish. So
        this has been quite a month. We repainted the hallway, which took three weekends instead of one, and then the
        dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the middle of all
        that and talked me into joining her running club, which meets by the river before sunrise. I have not run
        since school and my knees have opinions about it. Work has been busy too, with the office moving across town
        and nobody able to say where anything is kept. I keep meaning to sit down and sort out the household paperwork
        but the evenings vanish. So this has been quite a month. We repainted the hallway, which took three weekends
        instead of one, and then the dog got into the garden shed and we spent an evening at the vet. My sister came
        to stay in the middle of all that and talked me into joining her running club, which meets by the river before
        sunrise. I have not run since school and my knees have opinions about it. Work has been busy too, with the
        office moving across town and nobody able to say where anything is kept. I keep meaning to sit down and sort
        out the household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway,
        which took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at
        the vet. My sister came to stay in the middle of all that and talked me into joining her running club, which
        meets by the river before sunrise. I have not run since school and my knees have opinions about it. Work has
        been busy too, with the office moving across town and nobody able to say where anything is kept. I keep
        meaning to sit down and sort out the household paperwork but the evenings vanish. So this has been quite a
        month. We repainted the hallway, which took three weekends instead of one, and then the dog got into the
        garden shed and we spent an evening at the vet. My sister came to stay in the middle of all that and talked me
        into joining her running club, which meets by the river before sunrise. I have not run since school and my
        knees have opinions about it. Work has been busy too, with the office moving across town and nobody able to
        say where anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings
        vanish. So this has been quite a month. We repainted the hallway, which took three weekends instead of one,
        and then the dog got into the garden shed and we spent an evening at the vet. My sister came to stay in the
        middle of all that and talked me into joining her running club, which meets by the river before sunrise. I
        have not run since school and my knees have opinions about it. Work has been busy too, with the office moving
        across town and nobody able to say where anything is kept. I keep meaning to sit down and sort out the
        household paperwork but the evenings vanish. So this has been quite a month. We repainted the hallway, which
        took three weekends instead of one, and then the dog got into the garden shed and we spent an evening at the
        vet. My sister came to stay in the middle of all that and talked me into joining her running club, which meets
        by the river before sunrise. I have not run since school and my knees have opinions about it. Work has been
        busy too, with the office moving across town and nobody able to say where anything is kept. I keep meaning to
        sit down and sort out the household paperwork but the evenings vanish. So this has been quite a month. We
        repainted the hallway, which took three weekends instead of one, and then the dog got into the garden shed and
        we spent an evening at the vet. My sister came to stay in the middle of all that and talked me into joining
        her running club, which meets by the river before sunrise. I have not run since school and my knees have
        opinions about it. Work has been busy too, with the office moving across town and nobody able to say where
        anything is kept. I keep meaning to sit down and sort out the household paperwork but the evenings vanish.
        Sorry, my phone keeps pasting that. Anyway, please refund order 1001
      must: ["1001"]
    - {say: "so where is 1001 right now?", must: ["1Z999AA10123451001"]}

- name: where a return goes
  turns:
    - {say: "keeping the lamp but i dont need the bulbs, return those", route: refunds, must: ["14.97"]}
    - say: "sure"
    - {say: "i need the RETURN ADDRESS", route: agent, must: ["Source: Returns"]}
  refunds: [{order: "1002", amount: 1497, status: awaiting_return}]

- name: is it cancelled or not
  customer: demo-cancel
  turns:
    - {say: "cancel the chair", route: refunds, must: ["320.00"]}
    - {say: "yes", must: ["cancellation"]}
    - {say: "so is it cancelled or not", route: refunds, must: ["waiting for our team"]}
  refunds: [{order: "1006", amount: 32000, status: pending_approval}]
