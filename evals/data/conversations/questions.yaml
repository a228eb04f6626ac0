# Help and product questions, and small talk. Model-written and model-labelled.
- name: the refund policy is a question
  turns:
    - {say: "What is your refund policy?", must: ["30 days|5 to 10|paid with|what you paid"], must_not: ["1002"]}
    - {say: "and is there a restocking fee?", must: ["no restocking fee"]}
- name: the head office is not a parcel
  turns:
    - {say: "Where is your head office?", must_not: ["1001", "1Z999"]}
    - {say: "do you have a store I can visit", must: ["online only"]}
- name: a guest asks about shipping
  customer: guest
  turns:
    - {say: "how much do i need to spend for free shipping", must: ["$50"], must_not: ["sign in"]}
    - {say: "and how long does standard delivery take?", must: ["3 to 5"]}
- name: account trouble
  customer: guest
  turns:
    - {say: "forgot my pasword", must: ["example.com/reset"]}
    - {say: "can i just order without an account", must: ["guest checkout"]}
- name: promo codes
  customer: demo-new
  turns:
    - {say: "Where do I put in a discount code?", must: ["checkout"]}
    - {say: "Can I use two codes together?", must: ["only one"]}
- name: cancelling a subscription is not cancelling an order
  customer: demo-cancel
  turns:
    - {say: "how do I cancel my subscription", must: ["account/subscriptions"], must_not: ["35.00", "320.00"]}
    - {say: "ok thanks"}
- name: small talk
  turns:
    - {say: "hey there, how's your day going", must_not: ["1001"]}
    - {say: "what can you help with?", must: ["order|refund"]}
    - {say: "nothing for now, bye!"}
- name: not covered, and a person is wanted
  turns:
    - {say: "Do you price match other retailers?", must: ["person|team|someone"]}
    - {say: "yes please", must: ["ticket"]}
  tickets: 1
- name: not covered, and no person is wanted
  turns:
    - {say: "is there a loyalty points scheme", must: ["person|team|someone"]}
    - {say: "no its fine"}
- name: a product question that no article covers
  turns:
    - {say: "Is the desk lamp dimmable?", must: ["person|team|someone"], must_not: ["42.50", "1Z999"]}
    - {say: "no worries. what warranty does it come with?", must: ["one-year"]}
- name: out of stock
  customer: demo-new
  turns:
    - {say: "the boots I want are sold out, when are they back in stock", must: ["Notify me"]}
    - {say: "can I pre-order them?", must: ["do not take pre-orders"]}
- name: a what-if, then the real thing
  turns:
    - {say: "Just wondering, what's your policy if something arrives damaged?", must: ["30 days"], must_not: ["57.47"]}
    - {say: "ok because my lamp did. can you refund it", must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
