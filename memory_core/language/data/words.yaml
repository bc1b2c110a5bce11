# Word lists. An underscore stands for a space.
unmarried: single divorced divorce separated widowed widow widower
# An ending that is marked on one of these names no value, and so ends whatever holds
general_endings: job work uni university college school car quit resigned fired sacked laid_off redundant let_go
strangers: patient pt client customer candidate student tenant user
conjunctions: and or but because so while
numbers: zero one two three four five six seven eight nine ten eleven twelve
qualifiers: other another older younger elder eldest oldest youngest middle second third new
rival_diets: vegan vegetarian pescatarian pescetarian
dietary_conditions: celiac coeliac diabetes diabetic prediabetes prediabetic ibs crohns colitis gout pku
past_markers: before previously previous formerly former earlier lived worked past ago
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
