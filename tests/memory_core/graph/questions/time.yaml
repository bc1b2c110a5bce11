# Each life is told on the days given, and asked about on 2025-06-18. A question has its one right answer, or null
# where the turns do not settle it.
- turns:
    2024-09-02: I live in Leeds and I work at Norvik.
    2024-09-03: I moved to Hull in 2011.
    2024-10-10: My sister Oona lives in Cork. My boss is Dara.
    2025-04-20: I moved to Bristol in March.
    2025-05-12: I work at Halden Labs now.
    2025-05-13: My new boss is Petra.
    2025-06-01: Oona moved to Galway yesterday.
  questions:
    Where did I live before Bristol?: Leeds
    Where was I living before I moved to Bristol?: Leeds
    Prior to Bristol, which city did I live in?: Leeds
    where did i live before leeds: Hull
    Where did I live before Hull?: null
    Where did I live before Paris?: null
    Where did I move after Leeds?: Bristol
    After Hull, where did I live?: Leeds
    Where did I live after Bristol?: null
    Where did I move from?: Leeds
    Where did I move to?: Bristol
    When did I move?: March 2025
    When did I move to Bristol?: March 2025
    What year did I move to Hull?: "2011"
    Remind me when I moved to Bristol: March 2025
    When did I leave Leeds?: March 2025
    When did I move to Leeds?: null
    When did I move to Paris?: null
    When will I move?: null
    How long have I lived in Bristol?: since March 2025
    Since when do I live in Bristol?: since March 2025
    How long did I live in Leeds?: null
    Where did I live in 2011?: Hull
    Where was I living last December?: Leeds
    Where did I live in 1990?: null
    Where will I live next year?: null
    Did I live in Leeds before Bristol?: true
    Did I live in Bristol before Leeds?: false
    Did I live in Leeds in October 2024?: true
    Where did I work before Halden Labs?: Norvik
    Who was my previous employer?: Norvik
    When did I join Halden Labs?: by 12 May 2025
    When did I start working at Norvik?: null
    When did I quit Norvik?: by 12 May 2025
    When do I work?: null
    What time do I start work?: null
    Who was my boss before Petra?: Dara
    When did my sister move?: 31 May 2025
    Where did Oona live before Galway?: Cork
    When was Oona born?: null
    When did I meet Petra?: null
    Why did I leave Leeds?: null
- turns:
    2025-01-05: I used to live in Porto.
    2025-01-06: I've lived in Namur since 2019.
    2025-01-07: My birthday is on 4 October.
    2025-02-01: I drive a Skoda.
    2025-03-14: We got married in 2015.
    2025-03-15: My sister is called April. April's son is Nils.
    2025-04-02: I drive a Volvo now.
    2025-04-09: I'm allergic to sesame.
  questions:
    Where did I live before Namur?: Porto
    Where did I live after Porto?: Namur
    How long have I been living in Namur?: since 2019
    When did I live in Porto?: null
    Where did I live three years ago?: Namur
    Where did I live in 2015?: null
    Where did I first live?: null
    Where did I live as a child?: null
    When is my birthday?: 4 October
    When did I get married?: "2015"
    Who is the son of April?: Nils
    What did I drive before the Volvo?: Skoda
    What was my last car?: Skoda
    When did I become allergic to sesame?: null
    How long have I been allergic to sesame?: null
    What was I allergic to before Namur?: null
    Where do I live these days?: Namur
    Where do I live today?: Namur
    Where have I lived?: [Namur, Porto]
- turns:
    2024-02-01: I lived in York from 2010 to 2014.
    2024-02-02: I work at Brightwell and I live in Ghent.
    2024-08-20: I quit Brightwell last month.
    2024-11-15: I started at Okapi Systems two weeks ago.
    2025-01-10: My brother Tariq works at Fennec. I have a dog named Biscuit.
    2025-03-03: Tariq moved to Malmo in February.
    2025-05-30: We moved to Antwerp last week.
  questions:
    When did I live in York?: 2010 to 2014
    Where did I live in 2012?: York
    where did i work before okapi systems?: Brightwell
    When did I leave Brightwell?: July 2024
    When did I stop working at Brightwell?: July 2024
    In which month did Tariq move?: February 2025
    When did my brother move to Malmo?: February 2025
    Where did Tariq live before he moved to Malmo?: null
    Where did Tariq work in 2020?: null
    Where did we live before Antwerp?: Ghent
    What city was I in before Antwerp?: Ghent
    Where was I working in March 2024?: Brightwell
    Where did I work in September 2024?: null
    Where did I live when I worked at Brightwell?: null
    When did I get Biscuit?: null
    How long has Tariq worked at Fennec?: null
    How long have I had my dog?: null
    Was I living in Ghent last year?: true
    Did I work at Brightwell after Okapi Systems?: false
    What was my former employer?: Brightwell
    Where will I work next?: null
    When is my dog's birthday?: null
    How many years have I lived in Antwerp?: null
    Where did I live the year before last?: null
    Where have I lived since 2024?: [Ghent, Antwerp]
    What is my last name?: null
- turns:
    2024-01-10: I live in Lyon. I work at Aster Bank as a teller.
    2024-03-01: My girlfriend is Ines. I like tennis. My cat is called Plum.
    2024-06-15: I moved to Nantes last weekend.
    2024-09-09: Ines and I broke up in August.
    2024-10-01: I study at Rennes University now.
    2025-02-02: I moved back to Lyon in January.
    2025-03-10: I don't like tennis anymore.
    2025-04-01: My mother Agnes lives in Dijon. Agnes used to work at Renault.
  questions:
    Where did I live before Nantes?: Lyon
    Where did I live right before Lyon?: Nantes
    When did I move back to Lyon?: January 2025
    When did I last move?: January 2025
    When did I first move to Lyon?: null
    When did I move away from Nantes?: January 2025
    When did I move from Nantes?: January 2025
    When did I move out of Nantes?: January 2025
    Where was I living in November 2024?: Nantes
    Where did I live in 2024?: [Lyon, Nantes]
    Where did I live yesterday?: Lyon
    Where do I live tomorrow?: null
    Did I live in Nantes in 2023?: null
    Didn't I live in Nantes last autumn?: true
    Where did I not live in 2024?: null
    When did I change jobs?: null
    When did I start studying?: null
    When did my mother leave Renault?: null
    Where did my mother work before?: Renault
    Where did my mother live before I moved?: null
    When did Agnes move?: null
    When did my cat move?: null
    When did I buy a house?: null
    When did I get my cat?: null
    When did I start?: null
    When did I sell Lyon?: null
    How long ago did I move to Nantes?: between 8 June 2024 and 9 June 2024
    Where did I live after I broke up with Ines?: null
    Where did I move in 2024?: Nantes
    Did I move to Nantes in November 2024?: null
    Did I leave Nantes in January?: true
