# Where an order is. Model-written and model-labelled, against the demo shop.
- name: one open order needs no number
  turns:
    - {say: "where's my order", route: tracking, must: ["1Z999AA10123451001"], must_not: ["Order None"]}
    - {say: "ok ta"}
- name: two open orders, picked by number
  customer: demo-cancel
  turns:
    - {say: "Hi, has my order gone out yet?", must: ["1005", "1006"], must_not: ["Order None"]}
    - {say: "1006", must: ["1006"], must_not: ["1005"]}
- name: two open orders, picked by position
  customer: demo-cancel
  turns:
    - {say: "where is my stuff", must: ["1005", "1006"]}
    - {say: "the second one", must: ["1006"], must_not: ["1005"]}
- name: two open orders, picked by product
  customer: demo-cancel
  turns:
    - {say: "Could you give me an update on my delivery please?", must: ["1005", "1006"]}
    - {say: "the yoga mat", must: ["1005"], must_not: ["1006"]}
- name: a bare digit picks from the list
  customer: demo-cancel
  turns:
    - {say: "track order", must: ["1005", "1006"]}
    - {say: "1", must: ["1005"], must_not: ["1006"]}
- name: and another order
  turns:
    - {say: "Where is 1001?", route: tracking, must: ["1Z999AA10123451001"]}
    - {say: "and 1002?", must: ["1002", "delivered"]}
- name: refund it follows the order under discussion
  turns:
    - {say: "Where is 1001?", must: ["1Z999AA10123451001"]}
    - {say: "and 1002?", must: ["1002", "delivered"]}
    - {say: "refund it"}
    - {say: "the box was crushed and everything in it is broken", must: ["57.47"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 5747, status: paid}
- name: an order named by its product
  turns:
    - {say: "any idea when my running shoes get here? got a race on sunday", must: ["1001"]}
    - {say: "whats the tracking number for that", must: ["1Z999AA10123451001"]}
- name: a mistyped number, then the right one
  turns:
    - {say: "status of order 1091 pls", must: ["can't find"]}
    - {say: "oops fat fingers. 1001", must: ["1Z999AA10123451001"]}
- name: a customer with no orders
  customer: demo-new
  turns:
    - {say: "when is my package coming", must_not: ["Order None", "1Z999"]}
    - {say: "try order 5520", must: ["can't find"]}
- name: a greeting first
  turns:
    - {say: "Good afternoon"}
    - {say: "I placed order #1001 a few days ago and wondered how it is getting on. Many thanks.", must: ["1Z999AA10123451001"]}
- name: shouting with typos
  turns:
    - {say: "WERE IS MY PAKAGE ITS BEEN 3 DAYS", must: ["1001"]}
    - {say: "which carrier has it", must: ["UPS"]}
- name: a cancelled order is reported as cancelled
  customer: demo-cancel
  turns:
    - {say: "is the bookshelf ever going to ship?", must: ["1008", "cancel"]}
    - {say: "oh right. what about the office chair", must: ["1006"]}
- name: an overdue parcel is only tracked when that is all that is asked
  customer: demo-staff
  turns:
    - {say: "hello"}
    - {say: "can I have the tracking number for the backpack", must: ["1Z999AA10123451015"]}
- name: delivered with no date on record
  customer: demo-staff
  turns:
    - {say: "has 1012 been delivered?", must: ["1012", "delivered"], must_not: ["on None"]}
    - {say: "and the teapot?", must: ["1014", "delivered"]}
- name: no refund, only tracking
  turns:
    - {say: "No refund, just tell me where 1001 is", route: tracking, must: ["1Z999AA10123451001"]}
    - {say: "ok good"}
- name: an email with a signature and quoted history
  turns:
    - say: |
        Hello,

        Could you tell me where order 1001 has got to?

        Kind regards,
        Facilities Desk
        1003 Harbor Road, Suite 1004
        Portland, OR 97205
        Tel: (503) 555-0142

        On Monday, Support <support@example.com> wrote:
        > If you would like a refund for order 1002, reply yes.
        > Thank you for shopping with us.
      route: tracking
      must: ["1Z999AA10123451001"]
      must_not: ["97205", "57.47", "Espresso", "can't find"]
    - {say: "Thank you, that is all I needed."}
- name: a ZIP code and phone number are not orders
  turns:
    - {say: "waiting on a parcel going to zip 60614, my cell is 312-555-0188. where is it?", must: ["1001"], must_not: ["can't find"]}
    - {say: "did 1003 get delivered btw", must: ["1003", "delivered"]}
- name: five tracking turns, then a broken lamp
  turns:
    - {say: "where is 1001", must: ["1Z999AA10123451001"]}
    - {say: "when will it arrive?", must: ["1001"]}
    - {say: "status of 1003", must: ["1003"]}
    - {say: "and 1004", must: ["1004"]}
    - {say: "check 1001 one more time", must: ["1001"]}
    - {say: "the lamp came broken, I want my money back", route: refunds, must: ["42.50"]}
    - {say: "yes"}
  refunds:
    - {order: "1002", amount: 4250, status: paid}
- name: a number in Spanish is remembered
  turns:
    - {say: "Hola, ¿dónde está mi pedido 1003?", must_not: ["250.00", "can't find"]}
    - {say: "sorry, in English: where is that order?", must: ["1003", "delivered"]}
- name: a number in German is remembered
  customer: demo-cancel
  turns:
    - {say: "Wann wird meine Bestellung Nr. 1006 verschickt?", must_not: ["can't find"]}
    - {say: "when does it ship?", must: ["1006"], must_not: ["1005"]}
- name: a number in Japanese is remembered
  turns:
    - {say: "注文番号1002の配送状況を教えてください", must_not: ["can't find"]}
    - {say: "has it been delivered?", must: ["1002", "delivered"]}
- name: an empty message first
  turns:
    - {say: "", must_not: ["Order None", "1Z999"]}
    - {say: "sorry hit enter too soon. tracking for 1001?", must: ["1Z999AA10123451001"]}
- name: two orders in one question
  customer: demo-cancel
  turns:
    - {say: "have 1005 and 1006 shipped yet", must: ["1005", "1006"]}
    - {say: "and was 1007 delivered", must: ["1007", "delivered"]}
- name: a long story that only asks when
  turns:
    - say: >-
        Hi there, sorry to bother you. We're going away for 10 days from the weekend and the neighbour who
        usually takes things in has moved, so I'm a bit worried about a box sitting on the porch in the rain.
        Nothing's wrong, I've ordered 3 times before and it always came. I just need to know roughly when
        order 1001 will turn up so that I can plan around it.
      must: ["1Z999AA10123451001"]
    - {say: "That works, thanks so much"}
- name: asking again after a break
  turns:
    - {say: "ord no. 1001 eta?", must: ["1001"]}
    - wait_minutes: 120
    - {say: "still not here. any update on my parcel?", must: ["1Z999AA10123451001"]}
