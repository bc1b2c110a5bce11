# Model-written phrasings from which the reasoner's training questions are made, already masked: X and Y are people,
# Z is a thing, "cousin" is any role and "two" any number. {a|b|} is a choice. A key reads "mode subject object".

# Each frame is crossed with each attribute's wordings. VERB is "live in", VERBS "lives in" and DO "live"; STATE is
# "based in" and BE "based"; PREP is the preposition that DO or BE leaves out.
frames:
  point X -:
    - "{WH|WH|WH exactly} does X DO"
    - "{what|which} KIND does X VERB"
    - "{what|which} KINDS does X VERB"
    - "PREP {what|which} KIND does X DO"
    - "X {VERBS|VERB} {what|which KIND|what KIND}"
    - "X {DOES|DO} WH"
    - "WH {|is it that }X {DOES|DO}"
    - "{name|give|what is|which is|what is the name of|list|identify|} the {KIND|KINDS} {that |which |}X {VERBS|VERB}"
    - "{what|which} KIND {is it that |}X {VERBS|VERB}"
    - "{what|which} {KIND|KINDS} is X STATE"
    - "PREP {what|which} KIND is X BE"
    - "{WH is X BE|WH X is BE|X is BE WH|X is STATE {what|which} KIND}"
    - "{name|give|what is|what is the name of} the KIND {that |}X is STATE"
    - "{what is|name|give|which is|what would be|what is the name of|state|} X s {|current }NOUN"
    - "{what is|name|give|} the NOUN of X"
    - "{what|which} NOUN {does X have|has X got}"
    - "{{what|which} KIND is X s NOUN|X s NOUN is {what|which KIND}|what X s NOUN is|WH is X s NOUN}"
  point - Z:
    - "{who|who|which person|who is it that|who all|which people|who here|which cousin|which one} VERBS Z"
    - "{who|which person|which cousin|who is it that} is STATE Z"
    - "{name|list|give|who is|who are} {the person|the people|everyone|someone|the one|anybody} {who|that} {VERBS|is STATE} Z"
    - "{whose NOUN is Z|Z is whose NOUN|who has Z as {their|a} NOUN}"
  point X Z:
    - "{which|which of|who of|who among|which one of} X {VERBS|VERB|is STATE|are STATE} Z"
  whether X Z:
    - "{does X|does X|does X {really|actually|happen to}} VERB Z"
    - "is X {|really |actually }STATE Z"
    - "{is it {true|correct|right|the case|so} that|is it that|is it true|if|whether|confirm that|check whether|true that|would you say|} X {VERBS|VERB|is STATE} Z"
    - "{is Z X s NOUN|is X s NOUN Z|is Z the NOUN of X|does X have Z as {a|their} NOUN|{if|whether|is it true that} Z is X s NOUN}"
    - "is Z {WH X DOES|WH X is BE|{the|a} KIND {that |}X VERBS|{among|one of} the KINDS X VERBS}"
  whether - Z:
    - "{does {anyone|anybody|someone} VERB|is {anyone|anybody} STATE|is there {anyone|someone} {who VERBS|STATE}} Z"
  count X -:
    - "how many {|different }KINDS {does X VERB|is X STATE|X VERBS}"
    - "{what is the number of|count the|the number of|give the count of|what is the total of} KINDS {that |}X {VERBS|is STATE}"
  count - Z:
    - "how many {people|persons|people|cousins|} {VERB|are STATE} Z"
    - "{what is the number of|count the|number of|what is the count of} {people|persons|those} {who VERB|that VERB|STATE} Z"
  count X Z:
    - "how many of X {VERB|are STATE} Z"

attributes:
  lives_in:
    {wh: [where, whereabouts], kinds: [city, town, place, village, location, area, part of the world],
     verbs: [live in, reside in, dwell in, stay in, make a home in, have a home in, keep a home in],
     states: [based in, living in, located in, settled in, residing in, resident in, a resident of, domiciled in,
       at home in, an inhabitant of], nouns: [city, home, home city, place of residence, residence, location, town,
       home base, city of residence]}
  works_at:
    {wh: [where], kinds: [company, firm, organisation, organization, business, employer, place, outfit, office, bank, shop,
     agency, hospital, startup],
     verbs: [work at, work for, have a job at, hold a job at, earn a living at, draw a salary from, get a paycheck from,
       clock in at, go to work at, hold a position at, earn a wage at],
     states: [employed at, employed by, working at, working for, on the payroll of, on the payroll at, on the staff of,
       on staff at, an employee of, an employee at, hired by, paid by], nouns: [employer, workplace, company,
       place of work, place of employment, firm]}
  occupation:
    {wh: [what], kinds: [job, profession, occupation, trade, role, line of work, kind of work, career, position],
     verbs: [work as, earn a living as, make a living as, have a job as], states: [employed as, working as],
     nouns: [job, profession, occupation, trade, line of work, career, job title, vocation, day job, role at work]}
  age: {nouns: [age, age in years]}
  birthday: {nouns: [birthday, date of birth, birth date, birthdate]}
  comes_from:
    {wh: [where], kinds: [place, city, town, country], verbs: [come from, hail from, originate from],
     states: [originally from, a native of, native to], nouns: [hometown, home town, place of origin, origin, homeland,
       native town]}
  born_in: {wh: [where], kinds: [city, town, place], states: [born in], nouns: [birthplace, place of birth]}
  grew_up_in: {wh: [where], kinds: [city, town, place], states: [raised in, brought up in], nouns: [childhood home]}
  studies:
    {wh: [what], kinds: [subject, field, discipline, course, degree], verbs: [study, major in, take classes in],
     states: [studying, majoring in, a student of, doing a degree in], nouns: [major, subject, field of study]}
  studies_at:
    {wh: [where], kinds: [school, university, college], verbs: [study at, go to school at, attend classes at,
     go to college at], states: [enrolled at, a student at, studying at], nouns: [school, university, college]}
  graduated_from: {wh: [where], kinds: [university, college], states: [a graduate of], nouns: [alma mater]}
  speaks:
    {wh: [what], kinds: [language, tongue, foreign language], verbs: [speak, converse in, talk in, communicate in],
     states: [fluent in, able to speak, a speaker of, conversant in], nouns: [language, languages]}
  likes:
    {wh: [what], kinds: [thing, hobby, activity, pastime], verbs: [like, love, enjoy, adore, care for, delight in,
     take pleasure in, have a taste for, have a soft spot for, fancy, appreciate], states: [fond of, keen on, a fan of,
     interested in, passionate about, crazy about, partial to, a lover of, enthusiastic about, big on],
     nouns: [hobby, hobbies, interests, passion, likes, pastime]}
  dislikes:
    {wh: [what], kinds: [thing], verbs: [dislike, hate, detest, loathe, despise, abhor, have an aversion to],
     states: [averse to, put off by, disgusted by], nouns: [dislikes, aversion]}
  fears:
    {wh: [what], kinds: [thing], verbs: [fear, dread, have a phobia of, have a fear of], states: [afraid of, scared of,
     terrified of, frightened of, frightened by], nouns: [fear, phobia, fears]}
  allergic_to:
    {wh: [what], kinds: [food, thing, substance, allergen], verbs: [have an allergy to, react badly to,
     have allergies to, get an allergic reaction from, have a reaction to], states: [allergic to],
     nouns: [allergy, allergies, allergen]}
  drives:
    {wh: [what], kinds: [car, vehicle, make of car, kind of car], verbs: [drive, drive around in, get around in],
     states: [driving, behind the wheel of], nouns: [car, vehicle, ride]}
  plays:
    {wh: [what], kinds: [thing], verbs: [play], states: [playing, able to play, a player of]}
  visited: {wh: [where], kinds: [place, city], states: [a visitor to]}

# The same frames with wordings that no relation here answers.
beyond:
  wh: [where, what, who, how, when]
  kinds: [city, town, place, company, thing, book, film, gift, restaurant, bank, team, color, street, floor, brand, gym,
    hospital, song, day, hour, time, phone, room, language, subject, car, food, party, hotel, department, project, shop,
    airline, drink, size, app, sport, country, building, school, meal, shift]
  verbs: [shop at, bank with, park at, swim in, eat at, work out at, work on, vote for, pray at, holiday in, fly to,
    travel to, commute to, sleep in, invest in, buy from, order from, write to, write about, complain about, talk about,
    dream of, look for, look like, pay for, apply to, owe, sell, cook, wear, need, read, watch, paint, teach, collect,
    carry, borrow, weigh, earn, charge, spend, save, run in, train at, walk to, drive to, move to, retire to, hide in,
    keep money in, spend weekends in, spend the summer in, go on vacation in, get a haircut at, have lunch at, sing in,
    believe in, worry about, compete with, subscribe to, donate to, volunteer at, park the car at, hang out at, meet at,
    have a meeting in, have a ticket to, know about, suffer from, recommend, miss, own, use, make, fix, sit in, rent,
    interview at, live for, live on, live with, live off, own a house in,
    own land in, own a shop in, buy a flat in, sell a house in, rent a garage in, have a cabin in, have family in, do a project for,
    have an account at, have a contract with, look for work at, admire, respect, envy, support, follow, study with, work against, work under, commute from, call from, work until, leave for, stay up for, speak at, speak about, play at, study for,
    have friends in, have shares in, do business with, get coffee from, wake up at, take, send, bring, drink, avoid]
  states: [angry about, flying to, moving to, travelling to, applying to, interviewing at, good at, bad at, famous for,
    late for, tired of, proud of, worried about, insured by, treated at, buried in, invited to, banned from, fired from,
    a customer of, a client of, an investor in, a tourist in, on holiday in, on vacation in, on a trip to, waiting for,
    saving for, looking for, parked at, registered at, working on, talking about, happy with, sick with, addicted to,
    cooking, wearing, reading, doing, buying, headed to, stuck in, arriving in, in charge of, in debt to, sorry for,
    the owner of, the founder of, the mayor of, leaving, visiting, renting, selling, learning, married in, seated at]
  nouns: [salary, height, weight, password, phone number, email, bank, gym, religion, mood, opinion, eye color, shoe size,
    star sign, schedule, plan, problem, budget, income, rent, commute, wedding date, anniversary, address, zip code,
    office number, work schedule, work email, car insurance, license plate, house number, home value, holiday home,
    destination, flight, hotel, diagnosis, medication, secret, goal, team, blood pressure, surname, middle name, nickname,
    handwriting, grade, deadline, keys, laptop, wallet, luggage, gift, party, website, skill, weakness, net worth, desk,
    job interview, birthday present, age limit, school report, hair color, pension, timezone, diet, name day, number]

phrasings:
  lives_in:
    point X -:
      - "{where|what place|which city|what town|which place} {does X call|is} home{| to X| for X}"
      - "where does X {hang {his|her|their|X s} hat|have {his|her|X s} {home|house|flat|apartment}}"
      - "where {is|can one find|would one find} X s {house|flat|apartment|place}"
      - "{where|in which city|in what town} has X {settled|settled down|put down roots|made a home}"
    point - Z: ["who calls Z home", "who has {settled|a home|a house} in Z"]
    whether X Z: ["does X call Z home", "is Z home {to|for} X", "has X settled in Z", "is X s {home|house|flat} in Z", "is X a Z {resident|local}"]
    count - Z: ["how many people call Z home", "how many {residents|inhabitants} {of|does} Z {|have}"]
  works_at:
    point X -:
      - "{who|which company|what firm|which organisation|what business} {employs|pays|has hired|is employing} X"
      - "{who|which company|what firm} {pays|signs|covers} X s {salary|wages|paycheck|paychecks}"
      - "{who does X work for|for whom does X work|who is X employed by|by whom is X employed|who is X s employer}"
      - "{whose payroll is X on|on whose {payroll|staff} is X|where is X s {job|office}}"
      - "where does X {earn|make} {X s|his|her} {living|money|salary}"
      - "{what|which} {company|firm|employer|organisation} {is X with|has X on {its|the} {payroll|books|staff}}"
    point - Z: ["{who|whom} does Z {employ|pay|have on staff}", "{who are|name|list} {Z s|the Z} {employees|staff|workers}", "{who are|name|list} the {employees|staff} {of|at} Z"]
    whether X Z: ["does Z {employ|pay} X", "is X {a|an} Z {employee|worker}", "is X on Z s {payroll|staff}", "is X s {job|office} at Z", "does Z pay X s {salary|wages}"]
    count - Z: ["how many people does Z employ", "how many {employees|staff|workers} {does Z have|at Z|of Z}"]
  occupation:
    point X -:
      - "how does X {earn|make} {a living|money|X s living|his living|her living|ends meet}"
      - "what {does X do|X does|is it that X does} {for work|for a living|for money|professionally|as a job|as a career|for a job|at work}"
      - "what {kind|sort|type|line} of {work|job} {does X do|does X have|is X in|has X got}"
      - "{what is X by {trade|profession}|what {job|profession|position} does X {have|hold|do|practise}}"
    point - Z: ["who is {a|an} Z{| by trade| by profession}"]
    whether X Z: ["is X {a|an} Z by {trade|profession}"]
  age:
    point X -:
      - "{how old is X|how old X is|X is how old|what age is X|what age X is|how many years old is X|how young is X}"
      - "{what age has X {reached|turned}|how many years has X been alive|how old has X {turned|become}|how old would X be}"
  birthday:
    point X -:
      - "{when|on what day|on which date|what day|what date} {is X s birthday|was X born|does X celebrate {a|his|her|X s} birthday|does X have a birthday}"
  born_in:
    point X -: ["{where|in which {city|town|place}|in what {city|town}} {was X born|did X come into the world|X was born}", "{what|which} {city|town} was X born in"]
    point - Z: ["who was born in Z"]
    whether X Z: ["was X born in Z"]
  grew_up_in:
    point X -: ["{where|in which {city|town}} {did X grow up|was X {raised|brought up}|did X spend {his|her|X s} {childhood|youth}|X grew up}"]
    point - Z: ["who {grew up|was raised} in Z"]
    whether X Z: ["{did X grow up|was X raised|was X brought up} in Z"]
  comes_from:
    point X -: ["where {is X from|X is from|are X s roots|does X have roots}{| originally}"]
    point - Z: ["who is from Z"]
    whether X Z: ["is X from Z"]
  graduated_from:
    point X -: ["{where|which {university|college}} did X {graduate|graduate from|get a degree|earn a degree}"]
    whether X Z: ["did X graduate from Z"]
  studies_at:
    point X -: ["{what|which} {school|university|college} does X {attend|go to}"]
    whether X Z: ["does X attend Z"]
  visited:
    point X -: ["{where|which places|what cities} has X {been|been to|visited|travelled to|traveled}"]
    point - Z: ["who has {been to|visited|travelled to} Z"]
    whether X Z: ["has X {ever |}{been to|visited|travelled to} Z", "did X {ever |}visit Z"]
  speaks:
    point X -: ["{what|which} {languages|language} {does X know|can X speak|does X understand|has X mastered}"]
    whether X Z: ["can X {speak|talk|converse in} Z"]
    point - Z: ["who can speak Z"]
    count X -: ["how many languages {does X know|can X speak}"]
  likes:
    point X -: ["what is X into", "what does X {do for fun|enjoy doing|like to do|love doing}", "what {interests|appeals to|pleases} X"]
    point - Z: ["who is {into Z|a Z {fan|lover}}"]
    whether X Z: ["is X {into Z|a Z {fan|lover|enthusiast}}", "does Z {appeal to|interest} X"]
  fears:
    point X -: ["what {scares|frightens|terrifies} X"]
    whether X Z: ["{does|do} Z {scare|frighten} X"]
  allergic_to:
    point X -: ["what {gives X|triggers X s|causes X s|sets off X s} {allergies|allergy|an allergic reaction}", "{what|which} allergies {does X have|has X got}"]
    point - Z: ["who has {a|an} Z allergy"]
    whether X Z: ["{does X have|has X got} {a|an} Z allergy"]
  spouse:
    point X -:
      - "{who|whom} {did X {marry|wed|tie the knot with|get married to}|is X {married|wed|wedded|hitched} to|has X married|X is married to|X married}"
      - "{which {person|man|woman} {is married to X|married X|did X marry}|who did X {tie the knot|exchange vows|walk down the aisle} with|who is it that X {married|is married to}}"
      - "{who|whom} did X {marry|wed}"
      - "{who {married|wed|is married to|got married to|tied the knot with} X|to whom is X {married|wed}|X is married to {who|whom}}"
      - "{who is|name|what is the name of} the {person|man|woman|one|lady|guy} {X married|X is married to|X wed|who married X|married to X|that X married}"
    whether X Y:
      - "{is X and Y|is it true that X and Y are|if X and Y are|whether X and Y are} {married|a married couple|wed|married to each other}"
      - "{is X {married|wed} to Y|did X {marry|wed} Y|has X married Y|did X and Y {marry|get married}|{if|whether|is it true that|} X is married to Y}"
    whether Y X: ["is X the {person|man|woman|one} {Y married|Y is married to|who married Y}"]
    whether X -: ["{is X {married|a married {man|woman}}|did X {ever |}{marry|get married}|{if|whether} X is married}"]
  parent:
    point X -: ["{to whom was X born|who was X born to}"]
  child:
    point X -: ["{who are|name|list} X s {offspring|little ones|brood|progeny}"]
    count X -: ["how many {offspring|little ones|youngsters} {does X have|has X got}", "how {big|large} is X s brood"]
  mother:
    point X -: ["who {gave birth to|bore} X"]
  boss:
    point X -: ["{who|whom} does X {report|answer} to", "to whom does X {report|answer}", "who {manages|supervises|oversees|is in charge of} X", "who X reports to"]
    point - X: ["who {reports|answers} to X", "{who|whom} does X {manage|supervise|oversee}"]
    whether X Y: ["does X {report|answer} to Y", "is X {managed|supervised} by Y"]
    whether Y X: ["does X {manage|supervise|oversee} Y"]
  colleague:
    point X -: ["who {does X work {with|alongside}|works {with|alongside} X}", "with whom does X work"]
    whether X Y: ["does X work {with|alongside} Y", "does X and Y work together"]
    count X -: ["how many people {does X work with|work with X}"]
  role:
    point X -:
      - "{who|whom|which person} does X {have|count|regard|know} as {a|X s|his|her} cousin"
      - "{who|which person|which people|who all} {is|are|counts as|would be} {a cousin|cousin|the cousin|cousins} {to|for} X"
      - "{what|which} {cousins|cousin} {does X have|has X got|X has}"
      - "{name|list|give|who are|what are the names of} {the|all the|all} cousins {X has|X have|that X has|X has got}"
      - "{who is X cousins with|X has {who|whom} as {a |}cousin}"
    point - X:
      - "{whose cousin is X|X is whose cousin|whose cousin X is|whose cousin would X be}"
      - "{who|whom} is X {the |a |}cousin {of|to}"
      - "{X is {the |a |}cousin {of|to} {who|whom}|{of|to} whom is X {the |a |}cousin}"
      - "who {has|counts|calls|regards} X {as|for|as their|as a|their|for a} cousin"
    whether X Y:
      - "does X {have|count|regard} Y {as|for|among} {a|X s|his|her|the} {cousin|cousin|cousins}"
      - "does X have a cousin {called|named|by the name of} Y"
      - "{is X and Y|is it true that X and Y are|if X and Y are|whether X and Y are|would X and Y be} {cousins|cousins|each other s cousins}"
      - "{X and Y are cousins|is X cousins with Y}"
    whether Y X:
      - "{is X|would X be|does X count as|is it true that X is|whether X is} {a |the |}cousin {to|for} Y"
    whether X -:
      - "{does X have|has X got|has X|does X happen to have|does X own|does X keep} {any cousins|a cousin|cousins|two cousins|exactly two cousins|any cousins at all}"
      - "{is it true that|if|whether|is it the case that|is it that|} X {has|have|has got} {any cousins|a cousin|cousins|two cousins}"
      - "{is there a cousin|are there {any |two |}cousins} in X s {family|life|household}"
    count X -:
      - "how many cousins {does X have|has X got|has X|X has|X have|does X own|does X keep|is it that X has|is X raising|belong to X}{| in total| altogether| in all}"
      - "how many cousins {are there in|are in} X s {family|life|household|home|house}"
      - "{what is the {|total }{number|count|tally} of|count the|count up the|{the |}{|total }number of|give the {number|count} of|tally the|add up the} cousins {|that }X {has|have|has got}"
      - "{X {has|have} how many cousins|{what is |}X s {cousin count|number of cousins|total of cousins}|what number of cousins does X have}"
  same:
    point X -:
      - "{who is|who are|name|list|list all|list all of|identify|identify|point out|spell out|who would be|which person is|who exactly is|who counts as|give|which people are} {|the }X"
      - "{what is|give|state|what was|what are|} {X s {name|names}|the {name|names} of {|the }X}"
      - "{what is X {called|named}|what name does X {have|go by|answer to}|what does X go by|who X is|X is {who|called what|named what}|what X is called|by what name is X known}"
    whether X Y:
      - "{is X|would X be|does X count as|is X {really|actually|indeed}|would you call X|does X happen to be|does X qualify as|can X be called|is X considered} {|a |the |one of |among }Y"
      - "{is it {true|correct|right|the case|fair to say} that|is it that|if|whether|confirm that|would you say|is it true|} X is {|a |the |one of }Y"
      - "{is X {called|named} Y|is X s name Y|is Y the name of X|does X include Y|does X go by Y}"
    count X -:
      - "what is the {headcount|size|sum} of X"
      - "{what is the {|total }{number|count|tally|headcount} of|count|count up|count all|{the |}{|total }number of|give the {number|count} of|tally|tally up|add up|total} X"
      - "{how many {is X|X are there|of X are there|X exist}|how numerous is X|X number how many|what does X number}"
  tie:
    point Y X:
      - "{how is X {related|connected|linked|tied|kin} to Y|how X is related to Y|{what|who} is X to Y|what X is to Y|X is what to Y}"
      - "{what {relation|relative|kin|kind of relative} is X {to|of} Y|what is X s {relation|relationship|connection|tie|link|kinship} {to|with} Y}"
      - "{in what way|how exactly} is X {related to|connected to|family to} Y"
      - "{what is|describe|name} the {relation|relationship|connection|link|tie|family tie|kinship} {between X and Y|of X to Y}"
      - "{how is X and Y {related|connected|linked}|what {connects|links|ties} X {to|and|with} Y|how does X {relate|connect} to Y|where does X fit in Y s family}"
    point X Y: ["how does X know Y"]
    whether Y X:
      - "{is X {related|kin|family} to Y|is X a {relative|relation|family member} of Y|is X {in|part of|a member of} Y s family|is X and Y {related|family|relatives|kin}|is X Y s {relative|relation}|does X belong to Y s family}"
  none:
    none - -:
      - "{who|whom} {does|did} X {love|hate|call|meet|invite|trust|help|owe|visit|teach|date|kiss|see|vote for|look like|live with|talk to|argue with|divorce|hire|fire|play with|travel with|admire|miss|live near|sit with|study with}"
      - "who {loves|hates|called|met|invited|trusts|helps|visits|teaches|raised|drives|likes|treats|hurt|knows|follows|feeds|looks after|divorced|introduced|is dating|is angry with|lives with|lives near} X"
      - "{does|did|can} X {love|hate|like|know|meet|call|trust|help|owe|visit|teach|resemble|miss|live with|live near|get along with|talk to|divorce|date|pay|drive|remember|look like} Y"
      - "is X {angry with|nice to|close to|proud of|in love with|dating|jealous of|divorced from|engaged to|visiting|with|near|like|taller|kind to|afraid of|fond of} Y"
      - "{where|when|how|how often} {did|does} X {meet|marry|see|call|visit|take|find|drive|help|pay} Y"
      - "{where|when|how} did X {and Y |}{get married|marry|meet|die|go|move|propose|get engaged|retire|start|leave|arrive|learn that}"
      - "is X and Y {happy|close|alike|fighting|coming|divorced|dating|here|rich|at home|on good terms|together}"
      - "is X {happy|tall|rich|sick|ok|home|coming|asleep|busy|alive|nice|pregnant|single|divorced|late|smart|at work|at home|old|young|happily married|a good cousin|a nice cousin|there|ready|famous}"
      - "how {tall|heavy|rich|far|busy|happy|sick|big|smart|fast|good|well|late} is X"
      - "{how is X|how is X doing|what is X like|what is X doing|what is X up to|what does X look like|where is X|where is X now|where was X|what happened to X|what about X|describe X|what is wrong with X|X|what does X say|what did X do|when is X coming|when does X {work|study|drive|play|arrive|sleep}}"
      - "how {long|often|much|well|hard|late} {does|has|did} X {work|worked|live|lived|study|drive|play|speak|earn|been married|sleep|travel}{| at Z| in Z| Z}"
      - "{when|how|since when} did X {start at|join|move to|leave|learn|visit|get|buy|quit|find} Z"
      - "how many {hours|days|years|times|miles|books|shoes|rooms|cars|houses|calories|emails|keys|teeth|jobs|bikes|tattoos|meetings} {does X have|does X work|has X got|does X need|does X own|did X get|has X lived in Z|has X worked at Z}"
      - "how many cousins {does X need|did X invite|did X lose|does X see|came to X s party|can X bring|does X like|has X met|does X visit|did X call}"
      - "{does X {like|need|miss|visit|love|see|trust|call|hate|feed}|is X {good with|afraid of|looking for|allergic to|fond of}} {cousins|a cousin|the cousin}"
      - "{what|how|where} {can|does|could} X {get|buy|give|cook|make|write|send|bring|say to|do for|do with|take|tell|ask|surprise|thank|help|reach|find|contact} {Y|for Y|a cousin|Z|Z for Y}"
      - "{how|where} {can|does} X {fix|install|learn|cook|sort|write|find|get|start|make|clean|apply for|get to|buy|use} {this|it|a list|a job|a car|a home|a visa|Z|work|a language|rice|a new city}"
      - "{write|draft|make|plan|suggest|recommend|find|book|send|translate|buy} {a poem|a letter|a gift|a trip|a recipe|a job|a house|a card|a message|something|a city|a car} {for|to|about|with} {X|Z|X in Z}"
      - "{what is|where is|how big is|how far is|how old is|who founded|who owns|who runs|who invented|who wrote|what is the weather in|what is the population of|what time is it in|what is the capital of|is it cold in|how good is|what happened in|how does one get to|who is} Z"
      - "{what|which} {{kind|sort|breed|color} of cousin is X|is X s cousin like|cousin did X {call|see|meet|invite}}"
      - "{what is a good {name|gift|job|city|car|hobby|language|school} for X|is Z {good|safe|right|bad|healthy|suitable|far} for X|would X {like|enjoy|move to|work at|live in|love} Z|can X {eat|afford|visit|work at|live in|have} Z}"
      - "{where|what} would X {like to {live|work|study|drive|play}|{live|work|study|drive|like|enjoy}|rather {live|work}}"
      - "does X {like|enjoy|love|hate} {living in|working at|working for|studying|driving|visiting} Z"
      - "{how old|what age} {is X s {car|house|phone|company|school|laptop}|was X {then|at the wedding}|does X {look|feel}}"
      - "where {is|does} X s {car|company|school|team|bank|band|package|phone} {|based|located|come from|live|work}"
