# Word lists. An underscore stands for a space.
unmarried: single divorced divorce separated widowed widow widower
attached: married marriage engaged
# An ending of work, studies or a car that is marked on one of these names no value, as if it were marked with a `?`
general_endings: >
  job work uni university college school car quit resigned fired sacked laid_off redundant let_go retired
# Words that must be one value, or an ending would not find its fact
same_values:
  smoking: smoke smoker cigarette cigarettes cigs
  alcohol: drink
  pregnant: pregnancy
end_a_pregnancy: miscarried miscarriage lost_the_baby had_the_baby gave_birth arrived
refusals: no nope nah
former: former ex previous
strangers: patient pt client customer candidate student tenant user
conjunctions: and or but because so while
numbers: >
  zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen
tens: twenty thirty forty fifty sixty seventy eighty ninety
qualifiers: other another older younger elder eldest oldest youngest middle second third new
rival_diets: vegan vegetarian pescatarian pescetarian
dietary_conditions: celiac coeliac diabetes diabetic prediabetes prediabetic ibs crohns colitis gout pku
past_markers: before previously previous formerly former earlier lived worked past ago
# In a question of time: the words that step along a timeline, that may stand beside them, and that name a change
earlier: before prior previous last preceding
later: after afterwards next following
of_order: before prior previous last preceding after afterwards next following since been there here back he she they
beginnings: >
  start started begin began join joined move moved become became get got adopt adopted switch switched
  change changed relocate relocated
endings: leave left quit stop stopped end ended finish finished out away
names_that_are_words: will may mark bill rose grace hope joy art pat sue rob max dawn faith april june sky ray jack don
question_words: >
  what whats where who whom whose which when how is are am was were do does did has have had s m the a an of to in at
  for on as with from by about now currently again still right these days tell me you know remember can could please
  remind recall kind type sort any it that exactly use used current list all name names called named ever really today
  and or got many
# A question with one of these asks for more than a current fact: a wish, a denial, another time, a comparison
beyond_the_facts: >
  not t no never nor neither without except besides else other only why want wants wanted wish wishes hope hopes plan
  plans planning dream dreams should shall will ll might may must suppose imagine pretend unless used before previously
  formerly former previous earlier once ago last next first soon tomorrow yesterday tonight future oldest youngest
  eldest older younger most least more less fewer than best worst favorite think thinks thought said says going
  ideal or same near nearby close outside far
continents: >
  africa asia europe scandinavia north_america south_america middle_east
countries: >
  afghanistan africa albania algeria america angola argentina armenia asia australia austria azerbaijan bahrain
  bangladesh belarus belgium bolivia bosnia botswana brazil britain bulgaria cambodia cameroon canada chile china
  colombia costa_rica croatia cuba cyprus czechia denmark ecuador egypt england estonia ethiopia europe finland france
  georgia germany ghana greece guatemala honduras hungary iceland india indonesia iraq ireland israel italy jamaica
  japan kazakhstan kenya kingdom korea kuwait laos latvia lebanon libya lithuania luxembourg malaysia malta mexico
  moldova mongolia montenegro morocco myanmar namibia nepal netherlands nigeria norway pakistan panama paraguay peru
  philippines poland portugal qatar romania russia rwanda scotland senegal serbia slovakia slovenia spain sri_lanka
  states sudan sweden switzerland syria taiwan tanzania thailand tunisia turkey uganda uk ukraine uruguay us usa
  uzbekistan venezuela vietnam wales zambia zealand zimbabwe czech_republic holland iran new_zealand saudi_arabia
  south_africa south_korea uae
# What a question may ask for by kind. A value that is not listed may be of another kind, and is no answer
foods: >
  food cuisine pizza pasta sushi ramen noodle curry taco burrito burger hamburger cheeseburger steak chicken beef pork
  lamb bacon meat fish salmon tuna seafood shrimp prawn oyster cheese bread rice egg soup salad sandwich lasagna
  lasagne spaghetti risotto dumpling falafel hummus tofu bean lentil potato fries chips vegetable broccoli spinach
  mushroom olive onion garlic tomato coriander cilantro avocado fruit apple banana mango strawberry berry pineapple
  peach chocolate cake cookie pie pancake waffle cream dessert candy sweets nut barbecue kimchi pho paella
drinks: >
  coffee espresso latte cappuccino tea matcha beer ale cider wine whisky whiskey scotch gin rum vodka cocktail juice
  lemonade soda cola milk smoothie water kombucha decaf
instruments: >
  guitar bass piano keyboard organ violin viola cello fiddle harp ukulele banjo mandolin drum flute clarinet oboe
  bassoon saxophone sax trumpet trombone tuba horn harmonica accordion recorder bagpipe sitar
sports: >
  football soccer rugby cricket baseball softball basketball netball volleyball handball hockey tennis badminton
  squash padel pickleball golf lacrosse polo frisbee boxing wrestling judo karate taekwondo fencing archery swimming
  running cycling rowing sailing surfing skiing snowboarding skating climbing kayaking gymnastics
games: >
  chess checkers poker bridge scrabble backgammon mahjong darts snooker minecraft
movies: >
  movie film comedy documentary thriller western
genres: >
  jazz rock pop metal punk blues folk rap hop techno reggae soul funk opera classical indie disco
colors: red orange yellow green blue purple pink black white grey gray brown teal violet turquoise
seasons: spring summer autumn winter
# Keyword search leaves these out
stop_words: >
  a about above after again all also am an and any are aren as at be because been before being below between both but by
  can could couldn d did didn do does doesn doing don down during each few for from further had hadn has hasn have haven
  having he her here hers herself him himself his how i if in into is isn it its itself just ll m me more most my myself
  no nor not now of off on once only or other our ours ourselves out over own please re s same shall she should shouldn
  so some such t than that the their theirs them themselves then there these they this those through to too under until
  up us ve very was wasn we were weren what when where which while who whom whose why will with would wouldn you your
  yours yourself yourselves
# The stemmer strips endings, so it cannot know that "bought" answers "buy"
irregular_forms: >
  eat:ate,eaten become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
  child:children choose:chose,chosen come:came draw:drew,drawn drink:drank drive:drove,driven fall:fell,fallen feed:fed
  feel:felt fight:fought find:found fly:flew,flown foot:feet forget:forgot,forgotten get:got,gotten give:gave,given
  go:went,gone grow:grew,grown hear:heard hold:held keep:kept know:knew,known lead:led learn:learnt lose:lost make:made
  man:men meet:met pay:paid ride:rode,ridden run:ran say:said see:saw,seen sell:sold send:sent shoot:shot sing:sang,sung
  sit:sat sleep:slept speak:spoke,spoken spend:spent steal:stole,stolen swim:swam take:took,taken teach:taught tell:told
  think:thought throw:threw,thrown tooth:teeth wear:wore,worn win:won woman:women write:wrote,written
# Small words that keyword search ignores, but that turn a statement round
pivots: >
  he she they his her their you your before after above below over under up down off out from until against or all some
  any each few more most only too if should could will would was were
# Two texts that differ only in these, or in synonyms, say the same
padding: really truly quite lot much actually absolutely definitely totally currently well way
synonyms:
  - like love enjoy adore
  - hate dislike detest
  - favourite favorite
  - colour color
  - called named
  - big large
  - small little
  - begin start
  - buy purchase
  - film movie
  - every daily
# These never label a cluster
bland: >
  like want need get make know think tell give help good great best really thanks thing lot way much many one also well
  yeah wow hey sure see go take use try look sound feel time new awesome glad redacted
# The words that speak for each of a memory's categories, and those that raise its importance
categories:
  preference: prefer favourite favorite dislike hate avoid
  personal: >
    name birthday born age wife husband partner son daughter mother father mum mom dad sister brother family friend live
    home pet dog cat married
  health: >
    allergic allergy doctor medication medicine diet vegan vegetarian pain therapy sleep diagnosed symptom hospital
    injury
  work: work job boss colleague client customer project meeting deadline team office career company manager
  technical: >
    code bug error server database deploy api python login token cache disk build test script config fail crash timeout
    query software
  finance: invoice pay payment budget salary bank tax price cost loan mortgage rent invest
  travel: trip travel flight hotel holiday vacation airport visa train passport
  plan: plan goal schedule appointment remind tomorrow todo
weighty: important critical urgent vital essential remember always never must allergic allergy deadline
# No name of several words begins or ends with one of these, and they are half of any request
begin_no_name: what when where which how is are was did does has have of to and with for s
# For redaction. Before "key", these make it a secret
secret_keys: >
  access account admin api app application auth client consumer crypto decryption deploy encryption hmac jwt licence
  license master preshared private product recovery secret service shared signing subscription
# Before "key", "token", "pass" or "secret", these make it none
plain_keys: >
  boarding bos bus cache cancellation continuation dedup dict eos existing foreign group host idempotency lookup next
  object pad page partition primary pub public publishable range routing row s3 shard season site ski sort storage sync
  unique
# After a secret's name, these say that the value is only about the secret
about_a_secret: >
  address age algorithm arn at count days dir endpoint env error expiration expires expiry field file fingerprint format
  hash header hint id ids label len length lifetime limit location max message method min name names path pattern
  placeholder policy prefix prompt provider ref regex region rules selector size text timeout title ttl type uri url
  user username var version
# And these change nothing
same_secret: >
  admin again b base confirm confirmation current data db default dev development live local main new old plain primary
  prod production qa raw root secondary stage staging str string test uat value
# These follow "password:" or "my password is" without being it
password_descriptions: >
  a about against all almost already also always an any anything as at bad be being blank both broken by case change
  changed complex compromised correct different easy empty encrypted enough expired expiring for forgotten from getting
  going gone good hard hashed here hidden important in incorrect insecure invalid it its just kept known leaked like
  locked long longer lost missing more my needed never new no none not now null of ok okay old on one only optional or
  our out pretty private quite really rejected required reset right safe same saved secure sent set short shown simple
  so something somewhere still stolen stored str string strong that the their there this to too true false under unique
  unknown used valid very visible weak what when where which with working written wrong your yes await either bool
  boolean bytes char input int nil number self text undefined value varchar
# Names of secrets that are common in prose too
everyday_labels: bearer credential credentials creds pass passe passwords secret secrets token
