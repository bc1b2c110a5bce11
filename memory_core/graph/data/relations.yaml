# A cue is a verb's lemma, then optionally the head word of its complement, then optionally a preposition.
#   verbs      cues that state the relation          starts, ends  cues for events that begin or end it
#   nouns      "my NOUN is ..."                      asks          words by which a request asks about it
#   one        a new value retires the old           kind          what sort of entity its object is
#   opposites  retired if they have the same object  shared        "we" includes the speaker
#   ongoing    the progressive states it too         personal      its subject is surely a person
#   priority   belongs in every prompt               rank          order in the profile, lowest first
#   phrase     how it is said; {} is the object      priority_if_denied  "does not eat pork" is a priority
relations:
  name:
    {one: true, priority: true, rank: 0, phrase: is called, kind: value, nouns: [name, first name, full name,
     real name], asks: [called, named]}
  nickname: {one: true, rank: 1, phrase: goes by, kind: value, verbs: [go by], nouns: [nickname]}
  surname: {one: true, rank: 1, phrase: has the surname, kind: value, nouns: [surname, last name, family name]}
  pronouns: {one: true, priority: true, rank: 1, phrase: uses the pronouns, kind: value, nouns: [pronouns]}
  allergic_to:
    {priority: true, rank: 1, personal: true, phrase: is allergic to, verbs: [be allergic to, have allergy to],
     starts: [develop allergy to, become allergic to], nouns: [allergy, allergies], asks: [allergic]}
  intolerant_to:
    {priority: true, rank: 1, personal: true, phrase: is intolerant to, verbs: [be intolerant to, be intolerant of,
     be sensitive to], asks: [intolerant, intolerance, allergies]}
  diet: {priority: true, rank: 2, personal: true, phrase: "keeps a {} diet", nouns: [diet], asks: [eat, dietary]}
  has_condition:
    {priority: true, rank: 2, personal: true, phrase: has the condition, verbs: [suffer from, be diagnosed with],
     starts: [be diagnosed with, get diagnosed with], ends: [recover from], asks: [health, condition, illness,
     medical]}
  takes_medication:
    {priority: true, rank: 2, phrase: takes, starts: [be prescribed], nouns: [medication], asks: [medicine, take]}
  lives_in:
    {one: true, rank: 4, kind: place, shared: true, ongoing: true, personal: true, phrase: lives in, verbs: [live in,
     reside in, be based in, be located in, be settled in], starts: [move to, relocate to, settle in, emigrate to,
     immigrate to], ends: [leave, move from, move of], nouns: [city, home, town], asks: [live, lived, living, move,
     moved, based, country]}
  home: {one: true, rank: 7, shared: true, phrase: "has a home: {}", verbs: [live on], starts: [move into]}
  address: {one: true, rank: 6, kind: value, phrase: has the address, verbs: [live at], nouns: [address]}
  lives_with: {rank: 6, ongoing: true, personal: true, phrase: lives with, verbs: [live with]}
  comes_from:
    {one: true, rank: 6, kind: place, personal: true, phrase: is from, verbs: [be from, come from], nouns: [hometown,
     home town], asks: [origin]}
  grew_up_in:
    {rank: 7, kind: place, personal: true, phrase: grew up in, starts: [grow in, be raised in], asks: [grow, grew,
     childhood]}
  born_in: {rank: 7, kind: place, personal: true, phrase: was born in, starts: [be born in], asks: [born]}
  birthday:
    {one: true, rank: 6, kind: value, phrase: has a birthday on, starts: [be born on], nouns: [birthday,
     date of birth]}
  age: {one: true, rank: 5, kind: value, personal: true, phrase: "is {} years old", nouns: [age], asks: [old]}
  works_at:
    {one: true, rank: 4, kind: organisation, ongoing: true, personal: true, phrase: works at, verbs: [work at,
     work for, be employed at, be employed by, have job at, have job with, serve in, teach at, stock at, manage at, bartend at,
     waitress at, intern at, have internship at], starts: [join, start at, get job at, start job at, land job at,
     take job at, accept job at, get job with, get internship at, get hired by, get hired at, be hired by, be hired at,
     switch job to, change job to], ends: [leave, quit, resign from, retire from, be fired from, get fired from,
     be laid from, get laid from, be laid by, quit job at, leave job at, lose job at], nouns: [employer, company,
     workplace], asks: [work, worked, working, job, employs]}
  occupation:
    {one: true, rank: 4, ongoing: true, personal: true, phrase: works as, verbs: [work as, have job as,
     be employed as], starts: [get job as, start job as, start as, be promoted to, get promoted to, retrain as,
     qualify as], nouns: [job, profession, occupation, job title, role], asks: [career, work]}
  works_in:
    {one: true, rank: 5, ongoing: true, personal: true, phrase: works in, verbs: [work in, have job in],
     asks: [work, field,
     industry]}
  studies:
    {rank: 6, ongoing: true, personal: true, verbs: [study, major in, study for, specialize in, specialise in],
     nouns: [major], asks: [studied, studying]}
  studies_at:
    {one: true, rank: 6, kind: organisation, ongoing: true, personal: true, phrase: studies at, verbs: [study at,
     be student at, be enrolled at], starts: [enroll at], nouns: [school, university, college], asks: [study]}
  studied: {rank: 6, opposites: [studies], personal: true, starts: [study, study for, major in], asks: [education]}
  graduated_from:
    {rank: 6, kind: organisation, opposites: [studies_at], personal: true, starts: [graduate from], asks: [graduate,
     university]}
  has_degree: {rank: 6, phrase: has a degree in, nouns: [degree], asks: [education, studied]}
  learns: {ongoing: true, phrase: is learning, verbs: [learn], asks: [learning]}
  speaks:
    {rank: 6, personal: true, verbs: [speak, be fluent in], nouns: [native language, first language, mother tongue],
     asks: [language]}
  nationality: {rank: 6, phrase: is, nouns: [nationality]}
  marital_status: {one: true, rank: 5, kind: value, personal: true, phrase: is, asks: [married, single, divorced]}
  is_a: {rank: 6, phrase: is}
  timezone: {one: true, rank: 6, kind: value, phrase: is in the time zone, nouns: [timezone, time zone]}
  email: {one: true, kind: value, phrase: has the email address, nouns: [email address, email]}
  phone_number: {one: true, kind: value, phrase: has the phone number, nouns: [phone number]}
  blood_type: {one: true, rank: 6, kind: value, phrase: has blood type, nouns: [blood type]}
  weighs: {one: true, personal: true, verbs: [weigh], asks: [weight]}
  shoe_size: {one: true, kind: value, phrase: has shoe size, nouns: [shoe size]}
  likes:
    {opposites: [dislikes], personal: true, ongoing: true, nouns: [hobby, hobbies, passion, favorite],
     asks: [interests, enjoy], verbs: [like, love, enjoy, adore, prefer, be into, be fan of, be fond of,
     be passionate about, be interested in, be obsessed with, be sucker for, be crazy about, be keen on,
     be addicted to, be hooked on]}
  dislikes: {opposites: [likes], personal: true, verbs: [dislike, hate, detest, despise, loathe, have aversion to]}
  avoids: {opposites: [eats, drinks], ongoing: true, verbs: [avoid]}
  fears: {verbs: [be afraid of, be scared of, be terrified of, have fear of, have phobia of], asks: [afraid, scared]}
  eats: {priority_if_denied: true, opposites: [avoids], verbs: [eat], asks: [food]}
  drinks: {priority_if_denied: true, opposites: [avoids], verbs: [drink]}
  smokes: {verbs: [smoke]}
  plays: {personal: true, verbs: [play], asks: [instrument, sport, hobby]}
  practises: {verbs: [practise, practice], starts: [take up], asks: [hobby, sport]}
  reads: {ongoing: true, verbs: [read, read about], asks: [book]}
  watches: {ongoing: true, verbs: [watch]}
  has_read: {phrase: has read, starts: [read], asks: [book, read]}
  has_watched: {phrase: has watched, starts: [watch, rewatch], asks: [watched, seen]}
  listens_to: {ongoing: true, phrase: listens to, verbs: [listen to], asks: [music]}
  teaches: {ongoing: true, personal: true, verbs: [teach]}
  uses: {verbs: [use, code in, program in]}
  drives: {one: true, personal: true, verbs: [drive], nouns: [car], asks: [vehicle]}
  owns: {shared: true, verbs: [own], ends: [sell], asks: [car, vehicle]}
  has: {shared: true, phrase: has}
  member_of: {kind: organisation, phrase: is a member of, verbs: [be member of, belong to], asks: [member, club]}
  volunteers_at: {kind: organisation, ongoing: true, phrase: volunteers at, verbs: [volunteer at, volunteer for]}
  visited: {kind: place, shared: true, starts: [visit, travel to, be to, take trip to], asks: [trip, travel, been]}

# A role reads "subject's ROLE is object". `kin` spells it in steps: to a Parent, Child, Sibling, by Marriage, or by a
# Remarriage that shares no children; the usual reading comes first. `is` names the broader role.
roles:
  family:
    parent: {kin: P, inverse: child, words: [folks]}
    mother: {is: parent, gender: f, one: true, words: [mom, mum, mommy, mummy, mama, momma]}
    father: {is: parent, gender: m, one: true, words: [dad, daddy, papa]}
    child: {kin: C, inverse: parent, words: [kid, baby, toddler, kiddo], plural: children}
    daughter: {is: child, gender: f}
    son: {is: child, gender: m}
    sibling: {kin: S, inverse: sibling, words: [twin]}
    sister: {is: sibling, gender: f, words: [sis, half sister]}
    brother: {is: sibling, gender: m, words: [bro, half brother]}
    partner: {one: true, inverse: partner, words: [significant other]}
    spouse: {is: partner, kin: M, one: true, inverse: spouse}
    wife: {is: spouse, gender: f, one: true, words: [wifey], plural: wives}
    husband: {is: spouse, gender: m, one: true, words: [hubby]}
    fiance: {is: partner, one: true, words: [fiancee, fiancé, fiancée]}
    girlfriend: {is: partner, gender: f, one: true, words: [gf]}
    boyfriend: {is: partner, gender: m, one: true, words: [bf]}
    grandparent: {kin: PP, inverse: grandchild}
    grandmother: {is: grandparent, gender: f, words: [grandma, granny, gran, nana, grandmom]}
    grandfather: {is: grandparent, gender: m, words: [grandpa, granddad, grandad, gramps]}
    grandchild: {kin: CC, inverse: grandparent, words: [grandkid], plural: grandchildren}
    granddaughter: {is: grandchild, gender: f}
    grandson: {is: grandchild, gender: m}
    aunt: {kin: PS PSM, gender: f, words: [auntie, aunty]}
    uncle: {kin: PS PSM, gender: m}
    niece: {kin: SC MSC, gender: f}
    nephew: {kin: SC MSC, gender: m}
    cousin: {kin: PSC, inverse: cousin}
    parent_in_law: {kin: MP, inverse: child_in_law, plural: parents_in_law}
    mother_in_law: {is: parent_in_law, gender: f, one: true}
    father_in_law: {is: parent_in_law, gender: m, one: true}
    child_in_law: {kin: CM, inverse: parent_in_law}
    daughter_in_law: {is: child_in_law, gender: f}
    son_in_law: {is: child_in_law, gender: m}
    sibling_in_law: {kin: SM MS, inverse: sibling_in_law}
    sister_in_law: {is: sibling_in_law, gender: f, plural: sisters_in_law}
    brother_in_law: {is: sibling_in_law, gender: m, plural: brothers_in_law}
    stepparent: {kin: PR, inverse: stepchild}
    stepmother: {is: stepparent, gender: f, words: [stepmom, stepmum, step mother, step mom]}
    stepfather: {is: stepparent, gender: m, words: [stepdad, step father, step dad]}
    stepchild: {kin: RC, inverse: stepparent, plural: stepchildren}
    stepdaughter: {is: stepchild, gender: f, words: [step daughter]}
    stepson: {is: stepchild, gender: m, words: [step son]}
    stepsibling: {kin: PRC, inverse: stepsibling}
    stepsister: {is: stepsibling, gender: f, words: [step sister]}
    stepbrother: {is: stepsibling, gender: m, words: [step brother]}
    co_parent: {inverse: co_parent}
  social:
    ex: {inverse: ex, words: [ex partner], opposites: [partner, spouse, wife, husband, fiance, girlfriend, boyfriend]}
    ex_wife: {is: ex, gender: f}
    ex_husband: {is: ex, gender: m}
    ex_girlfriend: {is: ex, gender: f}
    ex_boyfriend: {is: ex, gender: m}
    friend: {vague: true, inverse: friend, words: [buddy, pal, mate]}
    best_friend: {is: friend, one: true, vague: false, words: [bestie, bff]}
    colleague: {vague: true, inverse: colleague, words: [coworker, co worker, workmate, teammate]}
    neighbour: {vague: true, inverse: neighbour, words: [neighbor]}
    classmate: {vague: true, inverse: classmate}
    roommate: {inverse: roommate, words: [flatmate, housemate]}
    business_partner: {inverse: business_partner, words: [cofounder, co founder]}
    boss: {one: true, words: [manager, supervisor], plural: bosses}
    landlord: {one: true, words: [landlady]}
    doctor: {one: true, words: [gp, physician]}
    dentist: {one: true}
    therapist: {one: true}
    accountant: {one: true}
    lawyer: {one: true}
    mentor: {}
    coach: {words: [trainer], plural: coaches}
    teacher: {vague: true, words: [tutor, professor]}
    client: {vague: true}
  pet:
    pet: {words: [animal]}
    dog:
      {is: pet, words: [puppy, pup, doggo, labrador, beagle, poodle, golden retriever, terrier, husky, corgi, bulldog,
       pug, dachshund, german shepherd, collie, spaniel, greyhound, black lab, yellow lab, chocolate lab,
       retriever, chihuahua, rottweiler, doberman, pitbull, pit bull, dalmatian, schnauzer, pomeranian, yorkie,
       shih tzu, whippet, labradoodle, goldendoodle, cockapoo, great dane, mutt]}
    cat: {is: pet, words: [kitten, kitty, tabby]}
    rabbit: {is: pet, words: [bunny]}
    hamster: {is: pet}
    guinea_pig: {is: pet}
    bird: {is: pet}
    parrot: {is: pet}
    parakeet: {is: pet, words: [budgie]}
    cockatiel: {is: pet}
    fish: {is: pet}
    goldfish: {is: pet}
    koi: {is: pet}
    horse: {is: pet, words: [pony]}
    turtle: {is: pet}
    tortoise: {is: pet}
    snake: {is: pet}
    lizard: {is: pet}
    gecko: {is: pet}
    iguana: {is: pet}
    ferret: {is: pet}
    rat: {is: pet}
    goat: {is: pet}
    hen: {is: pet}
    chinchilla: {is: pet}
    gerbil: {is: pet}
    hedgehog: {is: pet}
    tarantula: {is: pet}
    frog: {is: pet}
    canary: {is: pet}
    donkey: {is: pet}
    alpaca: {is: pet}
