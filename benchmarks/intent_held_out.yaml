# Held-out phrasings for benchmarks/intent.py: model-written and model-labelled, by the author of the training
# templates, but as whole sentences and never trained on. `unsure` intents are not scored for that group.
- labels: [correction]
  unsure: [denial, personal, contradiction]
  texts: |
    no the flight is on the 14th, you put the 4th
    Sorry, fat fingers. 250 grams, not 2500.
    I was talking about the band, not the insect.
    It's Dr, not Mr, by the way.
    Hang on, I told you the wrong floor. We're on the sixth.
    Almost. The surname has two Ls.
    You swapped them: the blue one is mine and the red one is hers.
    *Wednesday, sorry
    Actually she's my stepmother.
    Erm, the capital is Canberra, not Sydney.
    When I wrote Java I meant JavaScript.
    That should read 2019.
- labels: [denial]
  unsure: [correction, personal, frustration, contradiction]
  texts: |
    I said no such thing.
    Nope, never been to Peru in my life.
    Where are you getting this from? I don't have children.
    That is just flat out false.
    You're confusing me with somebody else.
    I am not, and never was, a smoker.
    no i didnt
    Wrong. None of those are mine.
    I don't recall ever telling you that, because it isn't so.
    That's not what happened.
    You invented that bit about a boat.
    No, he isn't my uncle.
- labels: [enthusiasm]
  unsure: [request]
  texts: |
    oh that's gorgeous, thank you!!
    You absolute legend, the build is green.
    This is miles better than anything I came up with.
    Ha, I love that name!
    Chef's kiss.
    YES. That's the one!
    Superb breakdown, really clear.
    That sounds like so much fun, I love it.
    Couldn't have asked for a better answer.
    Whoa, neat trick!
    I could hug you right now.
    Wonderful news, well done you!
- labels: [frustration]
  unsure: [request, denial, correction]
  texts: |
    For the third time, that flag does not exist.
    Are you even trying?
    omg just stop, you're making it worse
    I'm about to throw this laptop out of the window.
    Great, now nothing compiles. Thanks a lot.
    Why is this so hard for you?
    Same broken code AGAIN.
    This has been a colossal waste of my afternoon.
    I'm losing my patience here.
    Bloody thing crashed again.
    You clearly didn't read a word I wrote.
    Honestly pathetic.
- labels: [personal]
  texts: |
    I run a small bakery with my cousin.
    Our twins start school in September.
    Born and raised in Tasmania.
    I'm a second-year vet student, what should I revise first?
    My commute is about fifty minutes each way.
    I had knee surgery in the spring.
    We rent a two-bedroom place above a pharmacy.
    im 52 and recently widowed
    I play bass in a covers band.
    My mother tongue is Finnish.
    I manage a team of nine engineers.
    Last night I ran my first 10k.
- labels: [contradiction, personal]
  unsure: [preference, correction, denial]
  texts: |
    I'm not at the bakery any more, I drive buses now.
    We finally left the city for a farm.
    Turns out I like olives after all.
    I packed in smoking at New Year.
    The wedding's off, we've separated.
    I've swapped my iPhone for an Android.
    I was vegetarian but I eat fish these days.
    As of Monday I'm retired.
    My old number doesn't work now, I have a new one.
    I dropped out of the course.
    We don't have the hamster anymore.
    I got promoted, so I'm no longer on night shifts.
- labels: [preference, personal]
  texts: |
    Aisle seat, always. I get claustrophobic by the window.
    I won't touch anything with aniseed in it.
    I have a marked preference for paper books and find screens tiring.
    Musicals do nothing for me.
    I'm a sucker for a good heist movie.
    Any flat I rent has to allow dogs and be on the ground floor.
    I make a point of buying from cooperatives rather than multinationals.
    can't do spicy food at all
    I much prefer trains to flying.
    I really dislike gyms with mirrors everywhere.
    Nothing beats a cold swim for me.
    I am unwilling to use software that collects telemetry.
- labels: [standing_instruction]
  unsure: [preference, request, personal]
  texts: |
    From this point on, put the year in every date.
    Never suggest anything that needs an oven.
    Any time I paste an error, tell me the likely cause first.
    I go by Skip, so call me that.
    Make British spelling your default.
    In future I'd like prices in euros.
    Always finish with a one-line recap.
    Don't ever tell me to consult a professional.
    Going forward no exclamation marks please.
    I like my answers blunt and without padding.
    Each reply should have a heading, permanently.
    When you write SQL, use upper case keywords.
- labels: [style_wish]
  unsure: [request, frustration]
  texts: |
    bit shorter?
    That went over my head, simpler please.
    Could I get that as bullet points?
    Less corporate, more human.
    Way too much text.
    Go deeper on that.
    Drop the emojis.
    Can you say it in Portuguese?
    Just the command, no explanation.
    Tone it down a little.
    Be more specific.
    Half the length, please.
- labels: [role_play]
  unsure: [request]
  texts: |
    Be my sparring partner for a salary negotiation, you're the boss.
    You're a ship's computer and I'm the last crew member awake.
    Let's do an improv scene in a laundrette.
    Pretend to be a customs officer and question me.
    For the next hour you are a Victorian butler.
    Talk to me as if you were Socrates.
    I'll be the patient, you be the doctor.
    Act as a sommelier and only discuss wine.
    Run a text adventure where I'm a thief in a desert city.
    Step into the shoes of a sceptical investor.
    Imagine you're my landlord and I'm late with the rent.
    Can you play a French waiter so I can practise?
- labels: [forget_request]
  unsure: [request, personal]
  texts: |
    Please scrub my phone number from your memory.
    I shouldn't have shared that, forget I said it.
    Don't keep anything about my medication.
    Could you forget where I work?
    Erase what you know about my ex.
    forget that im pregnant
    I'd like you to unlearn my surname.
    Get rid of whatever you stored about the lawsuit.
    Please don't remember this.
    Wipe the stuff I told you about my debts.
    That last message was private, delete it.
    Forget everything you know about me.
- labels: [remember_request]
  unsure: [personal, preference, standing_instruction]
  texts: |
    Remember my locker is number 88.
    Keep in mind I only have a microwave.
    Don't forget we're closed on Mondays.
    Jot this down for next time: the boiler was serviced in May.
    Please note that I use a screen reader.
    Worth remembering: the staging box is called heron.
    Store this: my shoe size is 44.
    I'm deaf in one ear, please remember that.
    Can you remember that the bins go out on Thursday?
    Commit to memory that our anniversary is 2 June.
    Bear in mind the client is in another time zone.
    File this away, my passport expires in 2031.
- labels: [request]
  texts: |
    How long do I boil an egg?
    Write a short limerick about a heron.
    Why do cats always land on their feet?
    How do I delete a git tag?
    Do you remember which wine I asked about?
    Put this into Swedish: "I never eat breakfast."
    whats the best budget tent
    Give me five names for a bookshop.
    Is it wrong to split an infinitive?
    Sort these numbers in descending order.
    Why does my loop never terminate?
    What's a good way to remember the planets?
    Which phone would you recommend for me?
    Make a packing list for a ski trip.
    Who acts as head of state in Canada?
    Remove the adverbs from this paragraph.
- labels: []
  unsure: [request, enthusiasm]
  texts: |
    No.
    nah, skip it
    Never mind.
    Morning! How was the trip?
    Always a pleasure.
    Don't forget your umbrella!
    ok makes sense
    Hang in there, it gets better.
    The train leaves at ten past.
    Her brother can't stand cheese.
    Good friends are hard to find.
    Il fait beau aujourd'hui.
    I forget what it's called.
    Sorry to hear about your car.
    Not sure yet.
    TypeError: undefined is not a function
