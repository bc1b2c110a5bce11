# Word lists, in lower case. An underscore stands for a space.

# Grammar
adverbs: >
  also just really still now currently actually already always usually often sometimes only even absolutely totally
  truly recently finally originally mostly mainly definitely both all too so very quite pretty super kinda rather
  generally normally typically honestly officially severely highly deathly extremely mildly slightly completely
  strongly much longer then since ever once maybe probably perhaps apparently possibly rarely hardly seldom simply
  personally
particles: back up out over off away here there around down again home
determiners: a an the some any another
pointers: this that these those your his her their its such what which whatever how either each every other
time_words: >
  now today tonight tomorrow yesterday every each last next this daily weekly monthly everyday nowadays anymore lately
  recently currently too though tho lol haha btw please again ago right most more best either instead anyway sometimes
  myself yet once twice full part remotely soon way ha
time_units: >
  second minute hour day week month year decade while time morning evening night afternoon weekend moment monday
  tuesday wednesday thursday friday saturday sunday january february march april june july august september october
  november december
modals: will would could might may should shall must wo gonna wanna
hedges: maybe probably perhaps apparently possibly
hedging_verbs: think believe guess suppose suspect reckon hear seem
unasserting_verbs: >
  wish hope want dream imagine pretend suppose assume say claim tell write ask wonder doubt deny joke lie suggest
  insist expect plan fear worry pray act explain state reply mention argue check confirm verify ensure feel prove
  announce
conditions: if unless whether until till whenever suppose supposing assuming
qualifiers: other another older younger elder eldest oldest youngest middle second third new
former: late former old previous
unreal: future imaginary fictional dream ideal potential hypothetical fake virtual stuffed toy
numbers: zero one two three four five six seven eight nine ten eleven twelve
clause_ends: ". ! , and or but anymore last"
dangling: it them him you me myself up out off into through
intensifiers: big huge massive real avid total

# Verbs. The idle ones say nothing lasting, whatever their object
idle_verbs: >
  be have do get go come want need wish hope think know believe guess suppose mean see hear feel understand agree
  disagree wonder try say tell ask give take make put let keep find look seem appreciate thank apologize apologise bet
  promise remember forget miss mind care doubt expect plan intend require request suggest recommend assume imagine
  notice realize realise receive send call click type press enter open close start stop finish add remove change set
  check pass return create define provide show help admit accept refuse swear owe deserve lack wait leave bring hold
  turn spend encounter face struggle seek choose pick decide consider value cherish admire respect figure remind
  inspire encourage support mention answer reply talk lose meet hit attach paste copy load import install delete
  select execute print sound become stay live work move like share cause contain include reckon suspect treasure focus
  continue end happen matter offer reach pay cost beg insist demand trust stand challenge count feed cheat quit dare
  forgive gain begin sit
habit_verbs: drinks eats smokes plays practises uses watches reads listens_to learns studies teaches drives
taste_verbs: likes dislikes uses reads watches avoids
liking_verbs: like love enjoy adore prefer hate dislike detest
working_verbs: work teach study stock manage bartend waitress

# Nouns that are not what they seem: no value, no name, no town, no pet ("my dog food"), no employer
vague_nouns: >
  thing stuff something anything nothing everything someone anyone everyone one lot bit way idea question problem
  issue answer response reply suggestion option version approach point part kind type sort time day moment fact reason
  example error bug code function script file line sentence paragraph text result output message chance opportunity
  feeling sound look rest other people person fun luck help support mind place side end case sense ton plenty couple
  bunch journey vibe progress difference experience life world pic picture photo same latter former first lunch dinner
  breakfast course trouble word effort impact energy passion enthusiasm attitude minute hour week month year weekend
  night morning much many more less all everybody somebody challenge step topic meeting call conversation chat plan
  mood test team resource success
measures: lot lots kind kinds type types sort sorts cup cups glass plenty ton tons bit couple bunch loads pair
not_names: >
  ok okay yes no yeah yep nope hi hello hey thanks thank sorry please sure well wow oh yay lol haha god mr mrs ms dr
  today tomorrow yesterday tonight monday tuesday wednesday thursday friday saturday sunday christmas easter english
  everyone everybody someone nobody people life nothing everything something good great fine cool nice awesome glad
  back here done ready new not tired happy sad bored confused busy sick hungry lost stuck curious home correction
  actually also btw fyi anyway update idk none dunno whatever why later skip nowhere somewhere secret private unsure
  mud dirt toast legion irrelevant unimportant misspelt ooo awol adhd ocd me
dwellings: >
  house apartment flat condo studio cabin dorm van city town village suburb suburbs countryside country area fear hope
  room home farm neighborhood neighbourhood denial peace bed next step production management sales marketing office
workplaces: >
  office hospital home store shop bookstore school bank restaurant cafe bar diner factory warehouse lab library clinic
  hotel company firm agency startup university bakery pharmacy museum navy army military magazine newspaper studio gym
  theater theatre charity nonprofit farm ranch mall supermarket salon daycare kindergarten college airport zoo shelter
  garage dealership casino pub club church prison plant mill nursery resort spa deli pizzeria cinema gallery station
  center centre
forces: navy army military marines air_force
goods: >
  food bed tank bowl leash door process class node element component company tongue board figure printer command id
  account portal
not_employers: >
  heart free money living job pace table desk couch sofa bed computer laptop christmas easter
irritations: bullshit bs nonsense drama stupidity idiots work exercise commitment meetings jargon small_talk
clubs: club group gym team choir band class server
platforms: >
  reddit discord twitter instagram tiktok linkedin facebook tinder slack zoom strava duolingo telegram whatsapp
  youtube netflix spotify

# What people are and have
diets: >
  vegan vegetarian pescatarian pescetarian keto paleo halal kosher gluten-free dairy-free plant-based low-carb
  teetotal carnivore
rival_diets: vegan vegetarian pescatarian pescetarian
conditions_had: >
  diabetes asthma adhd autism epilepsy arthritis celiac coeliac dyslexia migraine migraines anxiety depression
  insomnia hypertension cancer ibs eczema anemia anaemia ocd ptsd pcos disease disorder syndrome pressure cholesterol
  dementia apnea apnoea gout lupus hypothyroidism endometriosis fibromyalgia sclerosis tinnitus copd prediabetes
  crohns colitis psoriasis osteoporosis osteoarthritis emphysema hiv hepatitis leukemia leukaemia lymphoma hemophilia
  haemophilia schizophrenia parkinsons alzheimers afib arrhythmia angina gerd glaucoma narcolepsy
  hyperthyroidism hypoglycemia ckd ibd fibrosis fibrillation pacemaker cirrhosis diverticulitis gastroparesis
conditions_been: >
  diabetic asthmatic autistic epileptic celiac coeliac dyslexic pregnant deaf blind colorblind colourblind anemic
  bipolar wheelchair-user prediabetic immunocompromised immunosuppressed hypertensive anaemic breastfeeding
medications: >
  insulin metformin warfarin statins aspirin lithium sertraline levothyroxine lisinopril adderall ritalin
  antidepressants medication pills thinners blockers prozac atorvastatin ozempic wegovy mounjaro eliquis xarelto
  lexapro zoloft xanax wellbutrin bupropion gabapentin pregabalin prednisone prednisolone methotrexate lamotrigine
  keppra levetiracetam digoxin tamoxifen synthroid lipitor vyvanse concerta albuterol ventolin clopidogrel furosemide
  spironolactone isotretinoin accutane tramadol codeine quetiapine venlafaxine escitalopram citalopram fluoxetine
  amlodipine losartan omeprazole ramipril metoprolol apixaban
marital: married single divorced engaged widowed separated
traits: >
  left-handed right-handed retired unemployed self-employed gay lesbian bisexual transgender nonbinary non-binary
  muslim christian jewish hindu buddhist catholic atheist female male
identities: >
  mother father mom mum dad parent grandmother grandfather woman man veteran widow widower introvert extrovert smoker
  runner gamer swimmer cyclist hiker climber immigrant
nationalities: >
  american british english irish scottish welsh canadian australian german french spanish italian portuguese dutch
  belgian swiss austrian swedish norwegian danish finnish polish czech greek turkish russian ukrainian romanian
  hungarian indian pakistani chinese japanese korean vietnamese thai filipino indonesian brazilian mexican argentinian
  colombian chilean nigerian kenyan egyptian moroccan israeli iranian
occupations: >
  nurse chef cook pilot student judge coach architect mechanic surgeon vet analyst paramedic midwife attorney
  secretary clerk agent accountant consultant assistant ceo cto cfo dev intern professor soldier nanny barista maid
  model poet executive representative rep lead entrepreneur freelance detective guard medic priest athlete attendant
  postdoc sre engineer teacher developer programmer designer manager lawyer doctor writer author editor plumber
  carpenter farmer driver officer firefighter photographer researcher baker waiter waitress bartender cashier director
  founder owner actor actress singer dancer painter translator interpreter lecturer tutor instructor trainer counselor
  counsellor worker recruiter realtor broker banker trader marketer administrator coordinator supervisor inspector
  auditor advisor adviser producer reporter barber hairdresser butcher builder contractor welder gardener cleaner
  janitor tailor tester freelancer illustrator animator composer operator planner solicitor barrister copywriter
  salesman practitioner curator teller hostess server busboy stylist bookkeeper paralegal courier trucker roofer mason
  caregiver carer babysitter lifeguard ranger rancher fisherman miner sailor marine policeman cop sheriff fireman
  stewardess salesperson saleswoman chiropractor pharmacist dispatcher filmmaker comedian dj rapper drummer sculptor
  jeweler landscaper housekeeper custodian principal aide pastor minister emt publisher blogger youtuber underwriter
  surveyor actuary
not_occupations: perfectionist optimist pessimist realist idealist tourist list twist racist sexist
fans: fan lover enthusiast nerd buff addict geek freak fanatic
possessions: >
  car truck van minivan suv motorcycle motorbike bike bicycle scooter boat convertible jeep wheelchair kindle
  playstation xbox guitar piano violin cello ukulele laptop glasses sedan pickup tractor moped camper kayak canoe
  surfboard skateboard snowboard paddleboard telescope motorhome rv caravan campervan hatchback coupe minibus banjo
  saxophone trumpet clarinet flute harp treadmill drone
makes: >
  honda toyota ford bmw audi tesla subaru lexus mazda volvo nissan hyundai kia volkswagen mercedes porsche ferrari
  mustang civic corolla prius chevy chevrolet dodge camry skoda peugeot renault fiat vw harley vespa macbook iphone
  ipad thinkpad corvette camaro cadillac buick chrysler pontiac acura infiniti jaguar lamborghini maserati bentley
  mitsubishi suzuki yamaha kawasaki ducati vauxhall opel citroen saab dacia miata tacoma silverado f150 wrangler
belongings: >
  house apartment flat condo garden farm business laptop camera pool garage aquarium trampoline cabin cottage ranch
  greenhouse allotment orchard vineyard workshop yard backyard balcony fireplace grill smoker fryer blender oven
  dishwasher microwave tent hammock sauna tub printer tablet computer pc console turntable synthesizer synth keyboard
  drums collection shop store bakery restaurant cafe blog podcast
features: eyes hair beard tattoo tattoos freckles piercing piercings braces dimples mustache moustache
livestock: chickens ducks geese pig pigs cows cattle sheep bees
degrees: degree masters master bachelors bachelor phd doctorate mba diploma
favourites: favorite favourite fav fave
pastimes: >
  yoga pilates karate judo taekwondo crossfit ballet boxing pottery meditation gymnastics kickboxing woodworking
  running jogging swimming hiking cycling knitting painting gardening meditating skiing surfing dancing singing baking
  fishing climbing camping sailing rowing sewing skating hunting archery birdwatching photography crochet crocheting
  quilting embroidery calligraphy origami sculpting drawing sketching cooking kayaking canoeing snowboarding
  skateboarding biking backpacking bouldering diving snorkeling fencing golfing bowling weightlifting lifting zumba
  aerobics salsa gaming journaling scrapbooking blogging volunteering brewing beekeeping juggling chess
verdicts: terrible bad good great slow fast better aspiring awful
# A favourite of these kinds may go by an adjective alone: a variety, or a title typed in lower case.
kinds_with_adjectives: >
  color shade music genre style kind type category food cuisine dish meal flavor flavour taste scent coffee tea wine beer
  drink egg steak rice pizza cheese fruit candy ice_cream weather word animal subject language movie show tv_show series musical
  book novel song album band singer artist game video_game board_game team
# But these only say how a thing is faring.
plights: >
  closed shut open cancelled canceled delayed postponed broken ruined gone dead injured ill sick retired stuck sold missing
  unavailable discontinued banned expensive overpriced unhealthy buggy boring overrated underrated different wrong unknown
not_driven: traffic sales growth revenue engagement adoption results change strategy innovation people everyone
ways_to_go: >
  bus train car bike bicycle boat ferry plane air rail road sea taxi cab uber tram tube metro subway coach scooter foot
  feel instinct gut ear eye sight taste smell weight size price memory experience reviews ratings
favourite_kinds: >
  band singer artist song album movie show book author game team food dish drink restaurant sport animal color season
creatures: >
  dog puppy cat kitten horse rabbit bird owl penguin dolphin whale otter panda bear elephant giraffe lion tiger wolf
  fox monkey sloth turtle frog
colors: red orange yellow green blue purple pink black white grey gray brown teal violet turquoise
seasons: spring summer autumn winter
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
genres: >
  jazz rock pop metal punk blues folk rap hop techno reggae soul funk opera classical indie disco
movies: >
  movie film comedy documentary thriller western

# Words that are often mistyped, beside the roles
typo_targets: live lives work works moved allergic called named name vegetarian favorite favourite married years

# Things that follow "the" without pointing at one, and things that one moves to without moving house
outdoors: beach ocean sea outdoors mountains rain snow countryside cold heat theatre theater opera gym guitar piano
tools: >
  python rust java javascript typescript linux windows mac macos android ios postgres postgresql mysql react vim emacs
  aws azure kubernetes docker excel github gitlab firefox chrome ubuntu figma notion slack jira obsidian photoshop neovim
  vs_code

# What one moves to or joins with no change of home or employer
products: >
  npm pnpm yarn bun deno node vite webpack svelte vue angular django flask fastapi rails laravel kotlin golang php
  scala elixir terraform ansible gcp heroku vercel netlify cloudflare mongodb redis sqlite supabase firebase graphql
  tailwind vscode intellij pycharm zsh bash uv poetry pip conda pytorch tensorflow gmail outlook protonmail bitwarden
  fedora debian arch nixos podman bitbucket trello asana verizon vodafone
departments: >
  marketing sales finance accounting accounts engineering hr legal operations ops support product design procurement
  purchasing logistics payroll compliance research qa devops infra infrastructure platform frontend backend security
  analytics management admin reception icu er oncology cardiology pediatrics paediatrics radiology maternity surgery
  team department dept division unit squad tech customer_success human_resources
arrangements: >
  shift nights days mornings evenings weekends schedule rota remote hybrid freelance freelancing contracting consulting
  part-time full-time role position plan tier premium pro subscription billing version mode phase stage level chapter
  microservices monorepo serverless desk floor seat table formula solids tears
memberships: >
  fitness gym puregym equinox crossfit orangetheory peloton ymca yoga pilates toastmasters rotary scouts mensa aa
  anonymous watchers slimming parkrun tinder bumble hinge bluesky
  mastodon goodreads
gatherings: call meeting webinar session waitlist queue chat channel forum beta lobby
job_words: job jobs work working boss manager employer company office notice career resigned resignation hr shift

# Manners of speaking: what is said to be had in jest, and from what
overstated: ptsd anxiety
trifles: meeting standup deploy bug regex merge refactor spreadsheet linter compiler

# Health
dietary_conditions: celiac coeliac diabetes diabetic prediabetes prediabetic ibs crohns colitis gout pku
allergens: >
  peanut nut almond cashew walnut pecan hazelnut pistachio sesame soy egg milk dairy lactose gluten wheat shellfish
  fish shrimp prawn crab mustard celery kiwi latex pollen dust penicillin amoxicillin sulfa ibuprofen aspirin codeine
drug_endings: >
  pril sartan olol statin prazole oxetine azepam azolam dipine gliptin gliflozin glutide xaban triptan thiazide
  cillin mycin cycline
not_medicines: >
  caffeine sodium pills medication blockers thinners tablet tablets capsule capsules approx

# What may come before a piece of news
lead_words: oh well so ok okay yeah btw fyi also update anyway ugh

# Other people's text: what it is, where it was seen, how it came and from whom
writings: ticket dm sms voicemail complaint enquiry inquiry testimonial
channels: chat groupchat group thread forum channel subreddit nextdoor quora blog
sending_verbs: >
  texted emailed e-mailed messaged dmed dm'd wrote writes sent posted tweeted commented replied responded forwarded
  shared submitted
strangers: user customer client patient reader recruiter candidate applicant guest stranger tenant
made_up: seed sample dummy mock fake placeholder
sign_offs: >
  best best_regards kind_regards warm_regards regards best_wishes sincerely yours cheers thanks many_thanks thank_you
  love warmly

# Screening: how sentences open that are about nobody, and what follows an "I" that tells nothing lasting
impersonal_openers: >
  that it this these those there here you your yours what how why the a an so such thanks thank wow hey hi hello yeah
  yes yep yup no nope oh ah aw aww ooh woah whoa haha lol ok okay congrats congratulations good great nice cool
  awesome amazing sounds looks seems glad keep let take have sure absolutely definitely totally exactly agreed sorry
  well bye see talk and but can do anything everything nothing something even every all sometimes always never in on
  for with at to from by of when if hope hang stay enjoy remember check look please explain write tell give show
  describe list make find help create generate suggest life appreciate must really their believe bet long gotta
  everyone maybe hopefully anyway thanx cheers exciting fingers trust other both being having been was is are were not
  one some my our wishing sending feel try use add put could would should
idle_after_i: >
  hope bet agree know knew think thought feel felt want wanted need needed appreciate guess wish remember believe mean
  understand see saw miss promise wonder realized realize found heard hear tried plan
moods: >
  glad sure happy sorry excited proud grateful thankful here lucky stoked thrilled curious determined ready going
  gonna looking trying hoping feeling planning thinking blessed inspired amazed impressed pumped eager

# Requests
past_markers: before previously previous formerly former earlier lived worked past ago
names_that_are_words: will may mark bill rose grace hope joy art pat sue rob max dawn faith april june sky ray jack don
question_words: >
  what whats where who whom whose which when how is are am was were do does did has have had s m the a an of to in at
  for on as with from by about now currently again still right these days tell me you know remember can could please
  remind recall kind type sort any it that exactly use used current list all name names called named ever really today
  and or got many

# Common in other languages that use the Latin alphabet, and rare in English chat
foreign_function_words: >
  ich mein meine bin habe ist und nicht je suis mon ma mes est et avec dans une habite yo mi mis soy tengo es en el la
  los una que vivo eu meu minha sou tenho em uma moro io mio mia sono il di ik mijn ben heb een het jag jeg min mitt har
  och og er bor jestem mam moja mieszkam jsem olen minun ben benim saya aku sunt

# A question with one of these asks for more than a current fact: a wish, a denial, another time, a comparison
beyond_the_facts: >
  not t no never nor neither without except besides else other only why want wants wanted wish wishes hope hopes plan
  plans planning dream dreams should shall will ll might may must suppose imagine pretend unless used before previously
  formerly former previous earlier once ago last next first soon tomorrow yesterday tonight future oldest youngest
  eldest older younger most least more less fewer than best worst favorite think thinks thought said says going
  ideal or same near nearby close outside far
