# What the reader can say of a message; labels.md explains each label.
# The order of each table is that of the model's outputs, so it changes only with the weights.

# Each label of a fact, and its predicate.
facts:
  name: name
  nickname: nickname
  pronouns: pronouns
  age: age
  birthday: birthday
  home: lives_in
  address: address
  origin: comes_from
  born: born_in
  nationality: nationality
  employer: works_at
  job: occupation
  school: studies_at
  studies: studies
  graduated: graduated_from
  degree: has_degree
  speaks: speaks
  learns: learns
  allergy: allergic_to
  intolerance: intolerant_to
  diet: diet
  noeat: eats
  nodrink: drinks
  condition: has_condition
  medication: takes_medication
  belief: is_a
  status: marital_status
  owns: owns
  drives: drives
  tool: uses
  project: works_on
  likes: likes
  dislikes: dislikes
  plays: plays
  does: practises
  eats: eats
  drinks: drinks
  member: member_of
  money: has_finances
  email: email
  phone: phone_number
people: [partner, wife, husband, girlfriend, boyfriend, ex, child, son, daughter, parent, mother, father, sibling,
  sister, brother, relative, friend, colleague, boss, pet, dog, cat, person]
tags: [tells, pref, health, money, change, fix, joke, object, praise, angry, remember, pasted, play, endplay, refused]

# Labels that the reader may mistake for each other, with little harm done. So may all those of people.
alike:
  - [name, nickname]
  - [origin, born, nationality]
  - [school, graduated]
  - [studies, degree, learns, speaks]
  - [allergy, intolerance]
  - [diet, noeat, nodrink]
  - [owns, drives, tool]
  - [likes, plays, does, eats, drinks]
  - [forget, never]

# What a rule or a wish is about. A rule ends any other on the same line.
styles:
  - [short, long]
  - [language]
  - [formal, casual]
  - [simple, expert]
  - [emoji, noemoji]
  - [lists, prose]
  - [units]
  - [spelling]
  - [callme]

# "Too long" is no rule as it stands, so a wish that becomes a habit gets these words.
stock_rules:
  short: Keep answers short
  long: Give detailed answers
  formal: Use a formal tone
  casual: Use a casual tone
  simple: Use simple language
  expert: Answer at an expert's level
  emoji: Use emojis
  noemoji: Use no emojis
  lists: Use lists
  prose: Write in prose, without lists

# The kinds of thing that a user may ask to have forgotten or never kept, and the labels of each.
kinds:
  name: [name, nickname]
  age: [age, birthday]
  home: [home, address]
  work: [employer, job]
  health: [allergy, intolerance, condition, medication]
  family: [partner, wife, husband, girlfriend, boyfriend, ex, child, son, daughter, parent, mother, father, sibling,
    sister, brother, relative]
  beliefs: [belief]
  money: [money]
  contact: [address, email, phone]
