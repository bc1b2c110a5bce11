# Fillers for the {slots} of templates.yaml, separated by semicolons. Model-written; names are made up of syllables.
name: "[Ka|Jo|Ta|Be|Ro|Da|Ni|Fe][ren|lo|nia|vin|sha|dor|la]"
city: Chicago; Nairobi; Osaka; Glasgow; Lima; Denver; Pune; Krakow; Seville; Auckland; Hamburg; Montreal; Cairo; a small village
job: nurse; plumber; data analyst; librarian; barista; pilot; lawyer; student; backend developer; farmer; designer; accountant; welder; pharmacist; florist; beginner; single parent; freelancer; pensioner; runner; chef; paramedic
firm: a bank; the hospital; Brightwell; a startup; the council; Northgate Steel; a law firm; the university; Quillsoft
kin: mum; dad; son; daughter; partner; wife; husband; brother; sister; grandma; boss; best friend; niece; kid; roommate
pet: dog; cat; parrot; rabbit; puppy; tortoise; horse
day: Monday; Thursday; Saturday; the 12th; March 3rd; June; next week; 9:30
n: "2; 3; 5; 8; 12; 19; 27; 41; 63"
language: Spanish; Italian; Dutch; Japanese; Polish; English; Portuguese; Hindi
when: yesterday; last week; last Friday; this morning; recently; a few days ago; over the weekend; last summer; two years ago
food: mushrooms; gluten; dairy; pork; coriander; raw fish; soy; red meat; sesame; olives; added sugar; alcohol; fried food; garlic
hobby: hiking; painting; chess; knitting; running; gardening; baking; swimming; photography; yoga; camping; dancing; writing; surfing; volunteering; basketball; reading
thing: >-
  {food}; {hobby}; {kind}; {kind}; {kind}; {kind}; jazz; heavy metal; crowds; long flights; early mornings; subscriptions;
  open-plan offices; synthetic fabrics; strong perfume; group work; touchscreens; heights; loud places; single-use plastic;
  bright colours; lectures; spoilers; gore; poetry; guided tours; cardio; chain stores; debt; leather; video calls; reptiles
kind: >-
  {quality} {goods}; {quality} {goods}; {goods} that [are|aren't] {quality}; {goods} [with|without] {feature};
  {goods} that [involve|require|rely on|contain|feature|focus on] {feature}; anything [with|involving] {feature}
quality: >-
  quiet; second-hand; handmade; minimalist; cheap; luxury; locally made; open-source; electric; vintage; low-maintenance;
  fast-paced; competitive; organic; mass-produced; outdoor; online; traditional; lightweight; independent; hands-on; trendy; small
goods: >-
  hotels; novels; laptops; shoes; films; restaurants; workouts; courses; vehicles; furniture; podcasts; holidays; investments;
  games; cosmetics; phones; recipes; plants; apartments; clothes; apps; animals; concerts; tools; brands; activities; methods; series
feature: >-
  advertising; artificial ingredients; a lot of walking; violence; a monthly fee; natural materials; teamwork; special equipment;
  daily upkeep; a strong story; memorisation; high fuel use; animal testing; large groups; a long warranty; romance; lots of noise; diagrams
reason: >-
  because of my bad back; for ethical reasons; due to a medical condition; as they give me headaches; since I'm on a tight budget;
  because of my faith; as I find them overwhelming; no matter the price; regardless of the reviews; even if it takes longer
topic: >-
  inflation; photosynthesis; black holes; the Roman empire; recursion; vaccines; mortgages; climate change; machine learning;
  memory leaks; the offside rule; quantum computing; sleep; copyright law; sourdough; Docker; opera; anger management
piece: email; poem; essay; cover letter; story; speech; summary; tweet; report; product description; lesson plan; joke; itinerary
code: a Python function; this SQL query; my React component; a bash script; the regex; this class; the API call; a unit test
role: >-
  a tour guide; a medieval knight; my therapist; a Linux shell; a job interviewer; a detective; a wizard; a sales coach;
  a grumpy professor; a dungeon master; an alien; a financial adviser; a code reviewer; my girlfriend; a customer; a historian
fact: >-
  I live in {city}; I work at {firm}; I'm a {job}; my {kin} is called {name}; I have a {pet}; my name is {name}; I'm {n} years old;
  my birthday is on {day}; I speak {language}; my {kin} lives in {city}; I have diabetes; I'm married; I drive a van; I have {n} kids
note: >-
  the meeting is on {day}; the spare key is in the shed; our budget is {n} thousand; the server runs Debian; rent is due on {day};
  the client is called {name}; the project uses Postgres; the gate opens at {n}
secret: my address; my salary; my {kin}; my job; my diagnosis; my age; the divorce; my {pet}; where I live; the trip to {city}; {name}
style: >-
  keep [it|your answers|replies] [short|brief|simple|to the point]; [answer|reply|respond|write to me] in {language}; use bullet points;
  be more [formal|casual|direct|concise|specific|polite]; [give|include] [examples|sources|more detail|the units]; skip the [intro|disclaimers|apologies|small talk];
  use [plain words|Celsius|British spelling|tables|a friendlier tone|fewer words|24-hour time]; explain [step by step|your reasoning|like I'm a beginner];
  [show|put] the [code|answer|conclusion] first; leave out the [emojis|jargon|comments|markdown]; go into more depth; get to the point
vice: use emojis; apologise; use jargon; add disclaimers; ask follow-up questions; use markdown; repeat my question; flatter me; lecture me; write long intros
henceforth: From now on; In future; Going forward; From here on; In all our chats; Every time I ask something; By default; As a rule; Whenever you answer
great: great; amazing; awesome; fantastic; wonderful; brilliant; so cool; lovely; incredible; perfect; beautiful; inspiring
event: a concert; the beach; a workshop; a wedding; the museum; a support group; a tournament; a conference; the park; a road trip; a charity run
virtue: Family; Kindness; Nature; Music; Art; Patience; Community; Hard work; Self-care; Friendship; Having support
subject: >-
  {hobby}; {goods}; {kind}; {thing}; {virtue}; my {pet}; my {kin}; the team; this project; the sea; my job; the neighbourhood;
  the new class; a good laugh; the choir; fresh air; our little group; the workshop; this season; the recipe; my old notebook
feeling: calm; hope; energy; purpose; confidence; comfort; a sense of belonging; perspective; courage; a lift; happiness; freedom
mood: tricky; exhausting; rewarding; hectic; relaxing; emotional; a challenge; special; fun; sad; surreal; stressful; worthwhile; eye-opening
question: >-
  [What|Which] {goods} [should I get|would suit me|do you suggest]?; Any [tips|advice|ideas][| on {topic}]?; How do I [get into|make time for] {hobby}?;
  What should I [wear|eat|learn|charge|pack]?; [Recommend|Find me] some {goods}.; Write me a {piece}.; Is {hobby} a good idea?
duty: >-
  offer advice on {topic}; come up with {goods} to suit each client; assess my {piece} and suggest improvements; research {topic};
  devise a plan for people new to {hobby}; question me one step at a time; draw on your expertise in {topic}; {style}; react as they would
