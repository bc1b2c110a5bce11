# Idioms, and plain words for them that the rules can read. The result is judged like any sentence, so an idiom under
# "if" or "I wish" still asserts nothing. A rewording is tried only where one of the words of its key occurs.
# Patterns are case-blind, and see contractions spelled out. <list> is any word of that list in words.yaml, <X> a few
# words, <Name> a capitalised name, <start> the start of a sentence with any "oh" or "well", and <end> a phrase's end.

# Changes
move: [['\bmade the (?:big )?move (?:over |up |down )?to\b', 'moved to']]
moved:
  - ['\bi am (?:now )?in (<Name>)(?: now)?,? (?:i |we )?(?:just )?moved(?: here)?(?= last| in| a | recently|<end>)', 'I moved to \1']
  - ['\bmoved to <Name>(?: in \d{4})?,? (?:and then|and later|then) (?:moved )?to\b', 'moved to']
home: [['\bcall (<Name>) home\b', 'live in \1']]
resident: [['\bam (now )?an? (<Name>) resident\b', '\1live in \2'], ['\bam (now )?a resident of\b', '\1live in']]
rid: [['\bgot rid of (?=(?:my|our|the) (?:\w+ )?(?:<possessions>|<makes>)\b)', 'sold ']]
not:
  - ['\b(<Name>) is (<Name>''s|my) (\w+), not (?:his|her|my) (\w+)<end>', '\1 is \2 \3, and \1 is not \2 \4']
left: [['(?<=\bi left )(<Name>),? and (?:now i am|i am now) in\b', '\1 and I now live in']]
more: [['^(i .{1,60}), no more (<foods>|<drinks>|alcohol|smoking)<end>', '\1, and I gave up \2']]
together: [['\b(and i|we) (?:are not|aren''?t|are no longer) together(?: any ?more|(?<=longer together))', '\1 broke up']]
new: [['^(?:greetings|hello|hi|writing|i am (?:now )?(?:settled|writing)) (?:from|in) (?:my|our) new (?:home|house|flat|apartment|place) in (<Name>)<end>', 'I moved to \1']]
joking kidding lied:
  - ['\bi (?:was (?:only |just )?(?:joking|kidding)|lied) about being\b', 'I am not']
  - ['\bi (?:was (?:only |just )?(?:joking|kidding)|lied) about (hav|liv|lik)ing\b', 'I do not \1e']
  - ['\bi (?:was (?:only |just )?(?:joking|kidding)|lied) about working\b', 'I do not work']
jobs companies: [['<start>(?:i |i have )?(?:just )?(?:changed|switched) (?:jobs|companies),? (?:and |- )?now (?:at|with) (?=<Name><end>)', 'I now work at ']]
redundant: [['\b(got|was|been) made redundant\b', '\1 laid off']]
let:
  - ['\b(got|was|been) let go\b', '\1 laid off']
  - ['^(?:they|my (?:company|employer)|(?!(?:mum|mom|dad|he|she|please)\b)<Name>) let me go(?= ?[.!]|$| today| yesterday| last)', 'I got laid off']
dropped: [['\bdropped out of\b(?! (?:uni|university|college|(?:grad |law |med )?school|an?|my|the(?! university))\b)', 'no longer study at']]
up: [['\b(gave|given) up on\b', '\1 up']]
switched: [['\bi (?:have )?switched from (<tools>) to (<tools>)', 'I gave up \1 and I use \2']]
birth: [['\bi (?:just |finally )?gave birth\b.*\b(?:yesterday|today|this morning|last (?:night|week|month))\b', 'I used to be pregnant']]
"off":
  - ['^.{0,30}\b(?:took me|taken me|i came|i have come|i am) off (?:the |my )?(<medications>)', 'I stopped taking \1']
  - ['<start>(?:i )?(?:just )?(?:got|came) (?:off|home from|back from) (?:of )?(?:my shift|work) at\b', 'I work at']
number: [['\bmy new (?:cell |mobile )?number is (?=[+(]?\d[\d ()-]{6})', 'my phone number is ']]

# Work and study
with:
  - ['\bi (?:am with (<Name>) now|am now with (<Name>)),? (?:and )?(i (?:left|quit))\b', 'I work at \1\2 and \3']
living: [['\bi ([a-z]+ [a-z]+) (at|for) (<X>) for a living', 'I \1 and I work \2 \3']]
tables: [['\bi wait tables\b', 'I work']]
shift shifts: [['<start>my (?:\w+ )?shifts? at (<X>) (?:is|are|was|starts?|ends?)\b.*', 'I work at \1']]
business company: [['\bi (?:just |recently |finally )?(?:started|opened|launched|run) (an? (?:\w+ ){0,2}business)<end>', 'I own \1']]
own: [['\bi (?:run|started|opened|have) my (?:very )?own (?=(?:\w+ ){0,2}(?:<workplaces>|business|practice|salon))', 'I own a ']]
school college: [['\bi went to (?:school|college) for\b', 'I studied'], ['\bi (?:go|am going) to (?:school|college) for\b', 'I study']]
working getting: [['\bi am (?:working on|getting) (?:my|a) (?:<degrees>)(?:''s)?(?: degree)? in\b', 'I study']]
owner: [['\bam (?:a|the) (?:proud |happy )?owner of\b', 'have']]

# Who and where
name names: [['<start>(?:the|my) name(?:''?s)(?= \w+<end>)', 'My name is']]
here:
  - ['^(?:(?:hi|hey|hello)(?: there)? ?[,!]? )?(?!new\b)(?:(?:big|huge) )(<X>) fan here\b', 'I love \1']
  - ['^(?:[\w ]{1,12}, )?((?:\w+ ){1,2}(?:allergy|intolerance)) here<end>', 'I have a \1']
  - ['<start>(<diets>|<conditions_been>|<occupations>) here<end>', 'I am a \1']
  - ['\b(?:here )?in (<X>?) ?,? where i live\b', ', I live in \1']
its it: [['^(?:hi|hey|hello),? (?:its|it is) (\w+) (?:btw|by the way|here)<end>', 'Hi, I am \1']]
being: [['<start>being (an? (?:\w+ )?(?:<diets>|<occupations>)|<diets>) (?=(?:is|has|makes|means|keeps)\b)(?!.*\b(?:dream|goal|you|your|would)\b)(?=.*\b(?:me|my|i)\b)', 'I am \1 and it ']]
grew: [['\bi grew up with (?=\w+ (?:\w+ )?(?:brothers?|sisters?|siblings)\b)', 'I have ']]
from: [['\bin (\w+(?: \w+)?) ?,? where i am from\b', ', I am from \1']]
anaphylaxis hives anaphylactic:
  - ['<start>(<X>) (?:gives?|sends?) me (?:into )?(?:anaphylaxis|anaphylactic shock|hives)\b', 'I am allergic to \1']
ill sick: [['<start>(gluten|dairy|lactose|(?:<foods>)s?) makes? me (?:really |very |so )?(?:ill|sick)<end>', 'I am intolerant to \1']]
eat: [['\bi (?:must not|mustn''?t|am not allowed to) eat\b', 'I can not eat'], ['\bi (?:have|need) to eat (?=<diets>|gluten free|dairy free)', 'I eat ']]
wheelchair: [['\bi (?:use|am in) a wheelchair\b|\bi am a wheelchair user\b', 'I am a wheelchair-user']]

# Tastes
thing weakness spot: [['\bhave (?:a|such a|a real) (?:thing|weakness|soft spot) for\b', 'love'], ['<start>(<X>) (?:is|are) my (?:\w+ )?weakness<end>', 'I love \1']]
without: [['\bi (?:can|could) not (?:live|function|survive) without (?:my )?', 'I love ']]
enough: [['\bi (?:just )?can (?:not|never) get enough(?: of)?\b', 'I love']]
partial: [['\bam partial to\b', 'like']]
beats: [['<start>(?:nothing beats|you can not beat) (?:an? )?(?=(?:\w+ )?(?:<foods>|<drinks>|<pastimes>)s?\b)', 'I love ']]
some: [['\blove me some\b', 'love']]
love: [['^love (?=(?:\w+ )?(?:<foods>|<drinks>|<pastimes>|<sports>)s?<end>)', 'I love ']]
live: [['\bi live for\b', 'I love']]
life: [['<start>(<foods>|<drinks>|<pastimes>|<sports>|music) is (?:my )?life<end>', 'I love \1']]
best:
  - ['<start>(<X>) (?:is|are) the best (<favourite_kinds>|colour)(?: ever| of all time| in my opinion)?<end>', 'My favorite \2 is \1']
  - ['<start>(?:i think )?((?:<foods>|<drinks>|<pastimes>|<sports>|<seasons>|<creatures>)s?) (?:is|are) (?:just |simply )?the best<end>', 'I love \1']
choice: [['\bmy (\w+) of choice\b', 'my favorite \1']]
go: [['\bmy go[- ]to (?=\w+ is\b)', 'my favorite ']]
favorite favourite fav fave:
  - ['\b(my (?:<favourites>)(?: \w+){0,2}?) (?:would have to|would|has to|has got to|must|will always) be\b', '\1 is']
  - ['\b(my (?:<favourites>)(?: \w+){0,2}?) (?:ever|right now|by far|at the moment|in the world) (is|are)\b', '\1 \2']
eater drinker reader: [['\bam an? (?:big|huge|avid) (\w+) (?:eater|drinker|reader)\b', 'love \1']]
everything anything: [['\b(read|love|like) (?:everything|anything) by\b', '\1']]
much many: [['\bi (eat|drink|watch|read|play) (?:way |far )?too (?:much|many)\b', 'I \1']]
binge: [['\bbinge[- ](?=watch)', '']]
well: [['(?<=\w )as well as (?=(?:read|play|watch|collect|grow) )', 'and ']]
set kit: [['\b(have|got|bought) a drum (?:set|kit)\b', '\1 drums']]
miss: [['\bi never miss an? (<sports>) (?:game|match)\b', 'I watch \1']]
times: [['\bi have (?:seen|watched) (<X>?) (?:like |about |over |at least )?(?:\d\d+|a (?:hundred|thousand|million)|so many|countless) times\b', 'I watch \1']]

# Pastimes
passion: [['\bhave a (?:real |big )?passion for\b', 'love']]
hobby passion pastime: [['<start>(<X>) (?:is|has become|has always been) (?:my|a|one of my) (?:\w+ )?(?:hobby|passion|pastime)(?: of mine)?<end>', 'I enjoy \1']]
spend: [['\bi spend (?:most of |all |a lot of )?my (?:free time|spare time|weekends|evenings) (?=\w+ing\b)', 'I enjoy ']]
helps helped keeps calms relaxes: [['<start>(<pastimes>) (?:really |always |has |has really )?(?=(?:helps|helped|keeps|calms|relaxes) me\b)', 'I practise \1 and it ']]
gotten got getting: [['\bi (?:have |am |have been )?(?:recently |just |really )?(?:gotten|got|getting) (?:really |back )?into (?=<pastimes>|<sports>)', 'I like ']]
