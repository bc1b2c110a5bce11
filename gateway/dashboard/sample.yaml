# The chats of the demo's user, oldest first. Everybody in them is invented.
conversations:
  - id: hello
    days_ago: 140
    exchanges:
      - user: Hi! My name is Maren. I live in Kristiansand and I work at Fjordlab.
        assistant: Nice to meet you, Maren. What can I help with?
      - user: I'm a biologist, and I speak Norwegian and Spanish.
        assistant: Noted. Ask in whichever language suits you.
      - user: From now on, always use metric units.
        assistant: Metric it is.
  - id: family-dinner
    days_ago: 121
    exchanges:
      - user: My husband is Tomas. Tomas works at Nordlys Radio. What could I cook for his birthday?
        assistant: Does anyone at the table avoid anything?
      - user: I'm vegetarian and I'm allergic to walnuts. Tomas loves mushrooms.
        assistant: Then a chanterelle risotto, with toasted pumpkin seeds for crunch.
      - user: Tomas's mother Hedda lives in Hamburg. She is coming too.
        assistant: Is she coming alone?
      - user: Hedda's husband is Klaus. Klaus lives in Hamburg, and he is coming as well.
        assistant: For four, take 320 g of rice and 500 g of chanterelles.
  - id: sourdough
    days_ago: 98
    exchanges:
      - user: My sourdough loaves keep coming out dense and flat.
        assistant: That is usually a weak starter or a cold kitchen. How do you feed it?
      - user: The sourdough starter is fed once a day, and the kitchen is at 18 degrees.
        assistant: At 18 degrees, let the dough rise for ten to twelve hours before shaping.
      - user: The sourdough rose beautifully after eleven hours in the airing cupboard.
        assistant: Good. Keep that timing through the winter.
  - id: presents
    days_ago: 76
    exchanges:
      - user: My sister Sunniva lives in Drammen. Sunniva has a son named Emil.
        assistant: Are you looking for a present for one of them?
      - user: Yes. Emil loves dinosaurs, and Sunniva plays the cello.
        assistant: A fossil dig kit for Emil, and concert tickets for Sunniva.
      - user: My father Arvid lives in Tromsø. Arvid likes fishing.
        assistant: A set of hand-tied flies travels well by post.
  - id: new-dog
    days_ago: 55
    exchanges:
      - user: I have a dog named Bamse. How long should a young dog's walks be?
        assistant: About five minutes for each month of age, twice a day.
      - user: Please never use emojis in your answers.
        assistant: Understood.
  - id: the-move
    days_ago: 34
    exchanges:
      - user: Big news, I moved to Trondheim! I work at Havbruk Institute now.
        assistant: Congratulations on the move and the new job.
      - user: My boss is Oddny. My colleague Torjus lives in Malvik.
        assistant: How are the first weeks going?
      - user: Really well. I love kayaking, and the fjord is ten minutes from the lab.
        assistant: That sounds hard to beat.
  - id: survey-script
    days_ago: 22
    project: ~/code/kelp-survey
    exchanges:
      - user: The survey script drops every dive that has no depth. Why?
        assistant: The join is an inner one, so dives without a depth reading fall out. A left join keeps them.
      - user: In this repo, always use pandas and never polars.
        assistant: Pandas it is.
  - id: marathon
    days_ago: 15
    exchanges:
      - user: I signed up for a half marathon in September, and I go running three times a week.
        assistant: What is your longest run so far?
      - user: My longest run so far is 12 km, but my left knee ached on the way downhill.
        assistant: Keep the long run flat for now, and add no more than 1 km a week.
      - user: My friend Gunvor lives in Stavanger. She will join me on Sunday.
        assistant: That is a long way to come for a run.
      - user: Sorry, I meant Gunvor lives in Trondheim.
        assistant: That makes more sense.
  - id: weekend
    days_ago: 3
    exchanges:
      - user: What should I cook when Hedda visits this weekend?
        assistant: The chanterelle risotto suited all four of you, and it needs no walnuts.
        helped: true
      - user: Perfect, thank you, that's exactly what I needed!
        assistant: Enjoy the visit.
  - id: training-plan
    days_ago: 0.2
    exchanges:
      - user: Can you plan next week's running for me?
        assistant: Two easy 5 km runs, and a flat 13 km on Sunday with Gunvor to spare the knee.
        helped: true
      - user: Remember that my passport expires in November.
        assistant: I will keep that in mind.
notes:
  - content: The kayak club's boathouse opens at six on weekdays.
  - content: The Lade clinic has all of the vaccination records.
    pinned: true
