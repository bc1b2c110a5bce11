# one        a new value retires the old           kind          what sort of entity its object is
# opposites  retired if they have the same object  nouns, asks   words by which a request asks about it
# priority   belongs in every prompt               rank          order in the profile, lowest first
# phrase     how it is said; {} is the object      priority_if_denied  "does not eat pork" is a priority
relations:
  name:
    {one: true, priority: true, rank: 0, phrase: is called, kind: value, nouns: [name, first name, full name, real
     name], asks: [called, named]}
  nickname: {one: true, rank: 1, phrase: goes by, kind: value, nouns: [nickname]}
  surname: {one: true, rank: 1, phrase: has the surname, kind: value, nouns: [surname, last name, family name]}
  pronouns: {one: true, priority: true, rank: 1, phrase: uses the pronouns, kind: value, nouns: [pronouns]}
  allergic_to: {priority: true, rank: 1, phrase: is allergic to, nouns: [allergy, allergies], asks: [allergic]}
  intolerant_to: {priority: true, rank: 1, phrase: is intolerant to, asks: [intolerant, intolerance, allergies]}
  diet: {priority: true, rank: 2, phrase: 'keeps a {} diet', nouns: [diet], asks: [eat, dietary]}
  has_condition:
    {priority: true, rank: 2, phrase: has the condition, asks: [health, condition, illness, medical, suffer]}
  takes_medication: {priority: true, rank: 2, phrase: takes, nouns: [medication], asks: [medicine, take]}
  lives_in:
    {one: true, rank: 4, kind: place, phrase: lives in, nouns: [city, home, town], asks: [live, lived, living, move,
     moved, based, country, reside]}
  home: {one: true, rank: 7, phrase: 'has a home: {}', asks: [live]}
  address: {one: true, rank: 6, kind: value, phrase: has the address, nouns: [address], asks: [live]}
  lives_with: {rank: 6, phrase: lives with, asks: [live]}
  comes_from: {one: true, rank: 6, kind: place, phrase: is from, nouns: [hometown, home town], asks: [origin]}
  grew_up_in: {rank: 7, kind: place, phrase: grew up in, asks: [grow, grew, childhood]}
  born_in: {rank: 7, kind: place, phrase: was born in, asks: [born]}
  birthday: {one: true, rank: 6, kind: value, phrase: has a birthday on, nouns: [birthday, date of birth]}
  age: {one: true, rank: 5, kind: value, phrase: 'is {} years old', nouns: [age], asks: [old]}
  works_at:
    {one: true, rank: 4, kind: organisation, phrase: works at, nouns: [employer, company, workplace], asks: [work,
     worked, working, job, employs, serve, teach]}
  occupation:
    {one: true, rank: 4, phrase: works as, nouns: [job, profession, occupation, job title, role], asks: [career, work]}
  works_in: {one: true, rank: 5, phrase: works in, asks: [work, field, industry]}
  studies: {rank: 6, nouns: [major], asks: [studied, studying, study, major, specialize]}
  studies_at:
    {one: true, rank: 6, kind: organisation, phrase: studies at, nouns: [school, university, college], asks: [study]}
  studied: {rank: 6, opposites: [studies], asks: [education]}
  graduated_from: {rank: 6, kind: organisation, opposites: [studies_at], asks: [graduate, university]}
  has_degree: {rank: 6, phrase: has a degree in, nouns: [degree], asks: [education, studied]}
  learns: {phrase: is learning, asks: [learning, learn]}
  speaks: {rank: 6, nouns: [native language, first language, mother tongue], asks: [language, speak]}
  nationality: {rank: 6, phrase: is, nouns: [nationality]}
  marital_status: {one: true, rank: 5, kind: value, phrase: is, asks: [married, single, divorced]}
  is_a: {rank: 6, phrase: is}
  timezone: {one: true, rank: 6, kind: value, phrase: is in the time zone, nouns: [timezone, time zone]}
  email: {one: true, kind: value, phrase: has the email address, nouns: [email address, email]}
  phone_number: {one: true, kind: value, phrase: has the phone number, nouns: [phone number]}
  blood_type: {one: true, rank: 6, kind: value, phrase: has blood type, nouns: [blood type]}
  weighs: {one: true, asks: [weight, weigh]}
  shoe_size: {one: true, kind: value, phrase: has shoe size, nouns: [shoe size]}
  likes:
    {opposites: [dislikes], nouns: [hobby, hobbies, passion, favorite], asks: [interests, enjoy, like, love, adore]}
  dislikes: {opposites: [likes], asks: [dislike, hate, detest, despise]}
  avoids: {opposites: [eats, drinks], asks: [avoid]}
  fears: {asks: [afraid, scared]}
  eats: {priority_if_denied: true, opposites: [avoids], asks: [food, eat]}
  drinks: {priority_if_denied: true, opposites: [avoids], asks: [drink]}
  smokes: {asks: [smoke]}
  plays: {asks: [instrument, sport, hobby, play]}
  practises: {asks: [hobby, sport, practise, practice]}
  reads: {asks: [book, read]}
  watches: {asks: [watch]}
  has_read: {phrase: has read, asks: [book, read]}
  has_watched: {phrase: has watched, asks: [watched, seen]}
  listens_to: {phrase: listens to, asks: [music, listen]}
  teaches: {asks: [teach]}
  uses: {asks: [use, code, program]}
  drives: {one: true, nouns: [car], asks: [vehicle, drive]}
  owns: {asks: [car, vehicle, own]}
  has: {phrase: has}
  member_of: {kind: organisation, phrase: is a member of, asks: [member, club, belong]}
  volunteers_at: {kind: organisation, phrase: volunteers at, asks: [volunteer]}
  visited: {kind: place, asks: [trip, travel, been]}
  works_on: {rank: 7, phrase: works on, nouns: [project], asks: [building, writing]}
  has_finances: {phrase: has the finances, nouns: [salary, income, rent, debt, savings]}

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
    relative: {vague: true}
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

# An ending or a denial may name a fact by a neighbouring relation: one sells the car that one drives.
kindred:
  - [owns, drives, uses]
  - [likes, plays, practises, eats, drinks]
  - [allergic_to, intolerant_to, has_condition]
  - [studies, learns, speaks]
  - [occupation, works_in, is_a]
