# A model-written help centre, with questions that were written before any was tried, for `python -m benchmarks.documents`.
documents:
  returns.md: |
    # Returns and refunds

    ## Time limit
    Unused items can be sent back within 45 days of delivery. Helmets and bottles cannot be returned once unsealed.

    ## How to send something back
    1. Open Orders and choose the item.
    2. Print the prepaid label.
    3. Leave the parcel at any post office.

    ## Refunds
    The money goes back to the original card, and shows up within eight working days of the parcel reaching us.
    Gift purchases are refunded as store credit.

    ## Damaged on arrival
    Photograph the box and the item within 72 hours, and we send a replacement at no charge.
  delivery.md: |
    # Delivery

    | service | takes | price |
    | --- | --- | --- |
    | Standard | 3 to 5 days | 4.90, free from 80 |
    | Express | next day if ordered by 14:00 | 12.50 |
    | Whole bike | 7 days | 39 |

    ## Abroad
    We ship to the EU, Norway and Switzerland. Customs duties are paid by the recipient.

    ## Missed deliveries
    The courier tries twice, and then holds the parcel at the depot for ten days.

    ## Changing an order
    The address or contents can be changed until the order is marked Packed. After that it can only be returned.
  bikes.md: |
    # The Comet e-bike

    ## Battery
    A full charge takes four and a half hours and lasts about 90 km on the flat. Do not charge it below freezing.
    Over the winter, store it indoors at about 60%.

    ## Error codes
    - E07: the motor cable is loose. Push the connector under the chainstay home.
    - E21: the speed sensor has slipped. Align the magnet with the mark.
    - E30: the display has lost contact. Restart the bike.

    ## Warranty
    The frame is covered for ten years, and the motor and battery for two. Tyres, chains and brake pads are wear parts.

    ## Sizes
    S fits riders of 155 to 168 cm, M 168 to 182 cm and L 182 to 198 cm. The load limit is 135 kg.
  account.txt: |
    To reset a password, choose "Trouble signing in" on the login page. The link in the mail works for twenty minutes.

    Invoices are under Account, then Documents. A company's VAT number can be added there before ordering.

    We take cards, PayPal and bank transfer. Orders over 500 can be paid in six instalments without interest.

    The help line is open Monday to Friday from 8 to 18, and on Saturday mornings.

    To close an account, write to the help desk. Loyalty points lapse after eighteen months without a purchase.
questions:
  How long do I have to return something?: 45 days
  bought a jacket five weeks ago, too late to send it back?: 45 days
  Can I return a helmet?: unsealed
  do i have to pay for return postage: prepaid label
  When will I get my money back?: eight working days
  It was a present. Do I get cash?: store credit
  the box was crushed and the lamp is cracked: 72 hours
  How much is next day delivery?: "12.50"
  is shipping free: free from 80
  I'm in Oslo, can you deliver to me?: Norway
  Who pays import tax?: Customs duties
  I wasn't home when the driver came: depot
  I put the wrong address on my order!!: Packed
  How far can I ride on one charge?: 90 km
  I won't ride until spring. What should I do with the battery?: 60%
  my display says E21: magnet
  What does E07 mean?: motor cable
  My motor died after 18 months. Am I covered?: motor and battery for two
  I'm 175 cm, which frame?: M 168
  Is there a maximum rider weight?: 135 kg
  I can't log in: Trouble signing in
  Please send me an invoice for my accountant.: Documents
  Can I spread the cost?: instalments
  do you take paypal: PayPal
  Are you open at the weekend?: Saturday
  Do my points expire?: eighteen months
  Delete my account.: close an account
  Write me step by step instructions for returning these gloves.: Print the prepaid
  Hi! Love the bike. One thing though, it's minus five in my garage, is it OK to plug it in there?: below freezing
  are worn brake pads under warranty: wear parts
unrelated:
  - Hello
  - thanks, that's all
  - Write a haiku about otters.
  - What's the capital of Peru?
  - Tell me a joke.
  - How do I reverse a list in Python?
  - My sister is called Ida.
  - What should I cook tonight?
  - Who won the World Cup in 2018?
  - Translate "good morning" into Italian.
  - I had a long day at work.
  - What do you know about me?
  - Explain photosynthesis.
  - ok
  - Recommend a film for a rainy Sunday.
