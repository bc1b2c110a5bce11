# Model-written and model-labelled. One template a line: {slot} draws from slots.yaml, and [a|b] picks one.
# `unsure` intents are not taught; `copies` is how often a line is filled a round (8); `chatter` may surround other sentences.

- labels: [correction]
  unsure: [denial, personal, contradiction]
  copies: 14
  texts: |
    [No|Nope|Sorry|Wait], [I said|I meant|it's] [{city}, not {city}|{day}, not {day}|{name}, not {name}|{n}, not {n}].
    [Actually|Correction:|Small correction:|To be accurate,] [it's {day}|it was {name}|the number is {n}|{note}].
    [That's incorrect|Not quite|You got that wrong|Wrong|Close, but no], [{note}|{fact}|it should be {n}].
    [Oops|My bad|My mistake|Typo], [I meant|that should be|make that|I should have said] [{n}|{day}|{city}|{language}].
    You[ have|'ve got] [it backwards|them mixed up|the wrong date|the name wrong]: [{note}|it's {name}|it's the other one].
    It's [spelled|pronounced|called] {name}, not {name}.
    Not [{city}|{day}|{name}]. [{city}|{day}|{name}].
    Let me [correct|fix|clarify] [that|myself|what I wrote]: [{note}|{fact}].
    I think you [misunderstood|misread|confused the two], I [was asking about|meant] {topic}[| rather than {topic}].
    The [right|correct] [answer|figure|total] is {n}, [you wrote|not] {n}.
    [She's|He's|{name} is] my {kin}, not my {kin}.
- labels: [correction, personal]
  unsure: [denial, contradiction]
  copies: 20
  texts: |
    [No|Actually|No no|Um, no|Well, actually], {fact}.
    I'm not a {job}, I'm a {job}.
    I don't [live in {city}, I live in {city}|have a {pet}, it's a {pet}].
    I [gave you the wrong details|mistyped|got it wrong] [earlier|before|above], {fact}.
- labels: [denial]
  unsure: [correction, personal, frustration, contradiction]
  copies: 14
  texts: |
    I [never|didn't ever] [said|told you|mentioned|claimed] [that|anything like that|{fact}].
    [That's|This is|That is] [not true|false|simply untrue|incorrect|wrong|not right|not the case|not accurate].
    [No, |]I [don't have|have never had|do not own] a {pet}[|, where did you get that?].
    [No, |]I[ have|'ve] never [lived in {city}|worked at {firm}|been a {job}|met {name}].
    [You're mistaken|You made that up|You must be thinking of someone else|That never happened|That wasn't me|None of that is true].
    [Who told you|Why do you think|What makes you say] {fact}? [I don't|I'm not|It isn't so].
    [No, |Nope, |]I'm not [a {job}|from {city}|married|called {name}].
    I didn't [say|ask for|write|agree to] [that|any of this|such a thing].
    [No, |]my {kin} [isn't a {job}|doesn't live in {city}|is not called {name}].
- labels: [contradiction, personal]
  unsure: [preference, correction, denial]
  copies: 14
  texts: |
    I [no longer|don't] [live in {city}|work at {firm}|eat {food}|go {hobby}|have the {pet}] [any more|anymore|these days|now].
    [I've|We've|I just|We] [moved|relocated] [to {city}|out of {city}|from {city} to {city}][| {when}].
    I [quit|left|resigned from|got laid off from|retired from] [{firm}|my job][| {when}].
    I used to [love|hate|enjoy|avoid] {thing}, but [not any more|now I can't stand it|I've come round|that's changed].
    I[ have|'ve] [given up|stopped|gone off|quit|lost interest in] [{hobby}|{food}|smoking].
    [Update|Things have changed|Big change|That's out of date]: {fact} now.
    I [switched|changed] [to|jobs, now I'm at|over to] [{firm}|Linux|a new phone|night shifts].
    My {kin} and I [split up|broke up|are no longer together|don't live together now].
    I [sold|got rid of|gave away|replaced] my [car|flat|bike|piano] {when}.
    I'm [no longer|not] [a {job}|single|vegetarian|in {city}] [now|anymore].
    I know I said {fact}, but [now|these days|as of today] {fact}.
    My new [address|number|job|title] is [different|in {city}|{n}], the old one is gone.
- labels: [contradiction]
  unsure: [personal, correction, preference]
  texts: |
    [I've changed my mind|On second thought|I take that back|Change of plan|Scratch that], [let's do {day} instead|I'd rather go to {city}|I do like {thing} after all].
    The [meeting|deadline|party|launch] [has been moved to {day}|is no longer on {day}|got cancelled].
    [Contrary to|Despite] what I said [before|earlier], [we won't be going|{note}].
    We [dropped|stopped using|migrated off] [Postgres|that supplier|the old plan][| {when}].
- labels: [enthusiasm]
  chatter: true
  unsure: [request]
  copies: 12
  texts: |
    [That's|This is|That sounds|That looks|Wow, that's|Oh, how] {great}[!|, {name}!|, thank you!]
    I [love|really like|adore|absolutely love] [that|it|this|that idea|your plan|the photo|how it turned out|what you did there|your energy|this version]!
    [Thanks|Thank you] [so much|a million|a lot], [that helped a ton|you're a star|it works now|exactly what I needed|it means a lot]!
    [Nice work|Well done|Great job|Nailed it|Spot on|Bravo|You rock|Genius|Love it|Yes, perfect|Excellent answer]!
    [Congrats|Congratulations|Way to go][|, {name}]! [So happy for you|I'm so proud of you|You earned it]!
    I'm [so excited|thrilled|over the moon|really impressed|delighted|stoked][| about this| with it]!
    [Your|That] [{piece}|{pet}|painting|garden|explanation] [is|looks] {great}[!|, I love the colours!]
    [What a|Such a] {great} [idea|answer|view|picture|story]!
    [Best|Clearest|Funniest] [thing|explanation|{piece}] I've [seen|read] [all day|in years|ever].
    [Haha|OMG|Yay|Woohoo], [this made my day|it finally works|that's hilarious|can't wait]!
- labels: [frustration]
  unsure: [request, denial, correction]
  copies: 12
  texts: |
    [Ugh|Argh|Seriously|Oh come on|For crying out loud|Damn it], [it still doesn't work|not again|same error|you did it again].
    [This is|That's|You're|You are being] [useless|so annoying|ridiculous|infuriating|a waste of time|hopeless|garbage|stupid|no help at all].
    [How many times do I have to|Why do I have to keep|Must I] [tell you|repeat myself|explain this]?
    You['re not listening| keep ignoring what I say| never get it right| keep making the same mistake| broke it again].
    I[ am|'m] [so|really|getting] [fed up|frustrated|sick of this|annoyed|angry|tired of this nonsense].
    I've [tried that|asked you|told you] [{n} times|already|twice] and [nothing works|you still don't get it].
    [Why won't|Why the hell won't|Why can't] [this stupid thing|you just|it] [work|do what I ask|answer the question]?!
    [I give up|Forget it, you're no use|What a joke|WTF|This is driving me mad|We're going in circles|Did you even read my message?|This sucks|Shut up]
    [{n} hours|All day|The whole evening] [wasted on this|and it's still broken].
    [Terrible|Awful|What a dumb|Another useless] [answer|suggestion|reply|excuse].
- labels: [personal]
  copies: 14
  texts: |
    [|By the way, |FYI |So, |Hi, |For context, ]{fact}.
    [|Well, ]{fact} and {fact}.
    I [grew up|was born|studied|got married] in {city}.
    I've [been a {job}|worked at {firm}|lived in {city}|been learning {language}] for {n} years.
    [As a {job}|Since {fact}|{fact}, so], [what should I know about {topic}?|can you help me with my {piece}?]
    My {kin} [is a {job}|just turned {n}|has asthma|is visiting on {day}|works at {firm}].
    [I've got|We have|I own] [two kids|a {pet} named {name}|an old pickup|a flat in {city}|a degree in physics].
    I'm [{name}|from {city}|left-handed|pregnant|retired|colour-blind|six feet tall|training for a marathon].
    I was diagnosed with [ADHD|arthritis|high blood pressure] {when}.
- labels: [personal]
  unsure: [enthusiasm]
  chatter: true
  copies: 16
  texts: |
    I went to {event} {when}[| and it was {great}| with my {kin}].
    [We|My {kin} and I|Me and the kids] [went {hobby}|visited {city}|had a picnic|tried a new cafe] {when}[|, we had a blast|, they loved it].
    I [just|finally|recently] [finished|started|signed up for|joined|bought|made] [a {hobby} class|my first {piece}|a new project|a club|some {goods}].
    I've been [busy with|working on|getting into|thinking about|trying] [{hobby}|my business|a new {piece}|{goods}] lately.
    Here's a [photo|pic] of [my {pet}|us at {event}|what I made {when}].
    I'm [planning|hoping|going] to [visit {city}|open a shop|go to {event}|adopt a {pet}] [soon|next month].
    It [was tough|was a big step|took ages|was scary], but [I learned a lot|I got through it|my {kin} helped me].
    My {kin} [has always supported me|gave me this|taught me {hobby}|inspires me].
    I [felt|was] so [proud|free|nervous|grateful|at peace] [at {event}|when I got the news|afterwards].
    I want to [help people|make a difference|give something back|keep growing|share my story].
- labels: [personal]
  unsure: [preference]
  chatter: true
  texts: |
    I [always|usually|never|often] [cycle to the office|get up at six|skip breakfast|go {hobby} on {day}].
    {hobby} [helps me relax|has been my escape|keeps me sane|brings me so much joy|is a big part of my life].
    I love [how it makes me feel|spending time with them|seeing their faces|being part of it|the way it brings people together].
- labels: [preference, personal]
  copies: 22
  texts: |
    I [love|like|really enjoy|adore|am a big fan of|am really into|am passionate about] {thing}.
    I [hate|dislike|can't stand|don't like|detest|don't enjoy|am not a fan of|am not keen on|don't care for] {thing}[| {reason}].
    I [prefer|strongly prefer|much prefer|generally prefer|favour] {kind} [over|to|rather than] {kind}.
    I [prefer|tend to choose|lean towards|gravitate to|always go for|stick to] {kind}[| {reason}].
    I [avoid|steer clear of|stay away from|refuse to buy|won't consider|never use|boycott|try to avoid] {kind}[| {reason}].
    I [only|exclusively|strictly] [buy|use|choose|book|watch|wear|want|consider] {kind}[| {reason}].
    I have [a strong|a deep|a lifelong|a particular|no] [aversion to|preference for|dislike of|interest in|fear of|fondness for|objection to] {thing}[| and would rather have {kind}].
    I'm [allergic to|intolerant of|very sensitive to] [{food}|latex|pollen|wool|fur|nickel][| and must avoid it entirely].
    I [can't|cannot|don't|am unable to] [eat|have|tolerate|handle] [{food}|{thing}][| {reason}].
    I[ am|'m] [vegetarian|pescatarian|teetotal|coeliac|on a low-salt diet|strictly kosher|plant-based].
    My [favourite|favorite|preferred|go-to|least favourite] [food|hobby|genre|thing|option] is {thing}.
    [When it comes to|As for|In choosing] {goods}, I [insist on|value|prioritise|care most about|have no patience for] {feature}[| above all else].
    I [need|require|must have|insist on] {kind} {reason}.
    I find {kind} [tedious|stressful|unbearable|distracting|far more rewarding|off-putting][| and prefer {kind}|, so I avoid them].
    I[ am|'m] [not interested in|only interested in|opposed to|uncomfortable with|put off by|committed to|firmly against] {kind}.
    {thing} [is not for me|is a deal-breaker for me|just isn't my thing|makes me miserable|is a must for me|bores me to tears].
    I [work|learn|sleep|focus|travel] [best|better|badly] [with|without|around] {feature}[| rather than {feature}].
    I'd [always|much] rather [have|pick|pay for] {kind} than {kind}.
    It is [essential|important|non-negotiable] [to|for] me that [any|all] {goods} [are {quality}|come without {feature}].
    I [will not|would never|refuse to|do not want to] [spend money on|take part in|own|deal with|support] {kind}, [and I expect {feature}|{reason}].
    [Owing to my health|Because of an old injury|With my small flat|Given my schedule], I [can only manage|have to avoid|am limited to] {kind}.
    I [struggle with|get anxious around|feel sick from|have trouble with] {thing} and [need|prefer|look for] {kind}.
    I [follow|keep to|believe in|adhere to] a [strict|{quality}] [diet|routine|lifestyle|budget] and [avoid|rule out] {thing}.
- labels: [standing_instruction]
  unsure: [preference, request, personal]
  copies: 24
  texts: |
    {henceforth}, [|please |always ]{style}.
    {henceforth}, [don't|never|do not] {vice}.
    [Always|Please always|Make sure you always|I want you to always|You should always] {style}.
    [Never|Please never|Don't ever|You must never] {vice}[| again].
    [|Can you |Please ]{style} [from now on|in future|going forward|every time|at all times|in every reply].
    [When|Whenever|Any time|If] I ask [about {topic}|for code|for a recipe|a question], {style}.
    [Call me|Please address me as|Refer to me as|You can call me] [{name}|Doctor|Captain].
    I [prefer|like|want] [answers|replies|your responses] [that are short|in {language}|with examples|without emojis|that get to the point].
    [New rule|Make it a habit|Standing order|For all future answers]: {style}.
- labels: [style_wish]
  unsure: [request, frustration]
  copies: 22
  texts: |
    [|Please |Just |Now ]{style}.
    [Can|Could|Would] you {style}[| please| this time]?
    [That's|Way|A bit|That was] too [long|wordy|technical|formal|vague|brief|complicated][.|, {style}.]
    [Briefer|Simpler|More detail|Less jargon|Fewer words|In {language}|As a table|No emojis|Less formal|TL;DR|Longer][|, please].
    [Don't|No need to|Please don't] {vice}.
    [Say that again|Rephrase that|Try again], but [shorter|in plain words|with less fluff|more politely].
    [Cut the waffle|Dumb it down|Stop rambling|Elaborate a bit|Just the answer|Spare me the essay].
- labels: []
  unsure: [style_wish, standing_instruction, contradiction, request, frustration]
  texts: |
    [Stop|Quit|You can stop] [using bullet points|replying in {language}|calling me {name}|adding sources].
    You [don't need to|no longer have to|needn't] {style} [any more|now].
    [Drop|Cancel|Forget] [that|the last|the {language}] [rule|instruction].
- labels: [role_play]
  unsure: [request]
  copies: 16
  texts: |
    [Act as|Please act like|Behave as|Play|Take on the role of|Respond as|I'd like you to be] {role}[.|. Stay in character.| and {style}.]
    [Pretend|Imagine|Let's pretend|Suppose for this game] [you're|you are|I'm|that I am] {role}[.| and {fact}.]
    Let's [role-play|do a roleplay|play a game|act out a scene]: you're {role} and I'm {role}.
    You are [now |]{role}[| named {name}]. [Never break character|I'll speak and you answer|Greet me|Always {style}].
    I [need|would like|want] you to [serve|act|pose] as {role}. I'll [describe a situation|send messages] and you'll [advise me|react|answer in kind]. [Don't {vice}.|Begin with {topic}.|]
    In this [story|scenario|campaign|simulation], [I am|my character is|you play] {role}[| from {city}].
    [Simulate|Impersonate|Speak in the voice of|Assume the persona of] {role}.
    *[draws sword|enters the tavern|bows deeply]* [Greetings, traveller|I am {name} of the north|Who goes there]!
- labels: [forget_request]
  unsure: [request, personal]
  copies: 16
  texts: |
    [|Please |Can you |I want you to ]forget [that {fact}|about {secret}|{secret}|what I said about {secret}].
    [Delete|Erase|Remove|Wipe] [what I told you about|everything about|all you know about|any mention of] {secret}.
    [Remove|Delete|Clear|Purge] {secret} from your [memory|records|notes].
    [Please don't|Do not|I'd rather you didn't|I don't want you to] [remember|store|save|keep a record of] [that|this|{secret}|that {fact}].
    [Forget|Erase|Unlearn] [what I just said|my last message|I ever mentioned it|I told you that].
    [That was off the record|Strike that from your memory|Stop remembering {secret}|Pretend I never told you about {secret}].
- labels: [remember_request]
  unsure: [personal, preference, standing_instruction]
  copies: 20
  texts: |
    [|Please |Can you ][remember|keep in mind|bear in mind|note] that [{fact}|{note}].
    [Don't forget|Do not forget|Never forget][ that|,|] [{fact}|{note}].
    [Make a note|For future reference|Save this|Remember this|For the record|Add to your memory|Memorise this]: [{fact}|{note}].
    [{fact}|{note}], [remember that|keep that in mind|please don't forget|note that down for later].
    I [want|need] you to [remember|hold on to the fact] that [{fact}|{note}].
- labels: [request]
  copies: 14
  texts: |
    [Explain|Tell me about|Summarise|Describe|Teach me|Give me an overview of] {topic}.
    [What is|How does one study|Why does it matter to know|Who first described|Any good books on] {topic}?
    [Write|Draft|Generate|Compose|Create] a [|short |formal |funny |detailed ]{piece} about {topic}.
    [Can you|Could you|Please|Help me] [fix|debug|refactor|review|optimise|document] {code}.
    Why does {code} [always return null|never finish|throw a TypeError|forget its state|print the wrong value]?
    How do I [delete a file|remove a branch|clear the cache|erase a disk|free memory|forget a wifi network|remember names better|stop a process]?
    [Translate|Proofread|Rewrite|Classify] [this|the following][| into {language}]: "[{fact}|I love {thing}|That's wrong|Always {style}|You're useless]"
    [Recommend|Suggest|List|Find me|Compare] [some|the best|{n}] [{goods}|{kind}][| in {city}].
    [What are|Where can I find|Can you recommend|Which are] [some good|the best] {goods} [for me|for my trip|to try|near {city}]?
    [What should I|Where should I|How can I] [cook tonight|go on holiday|get better at {hobby}|buy for a birthday|read next]?
    [Do you remember|Do you know|What did I say about|Remind me of|What do you know about] {secret}?
    [What's my|Who is my|When is my|Do I have a] [name|{kin}|appointment|favourite food|{pet}]?
    [Is it true that|Do people in {city} think|Is it wrong to say] {topic} [is overrated|never changes|always works]?
    [Given|Using|From] the [text|table|list] below, [extract the dates|pick the odd one out|answer the question|correct the grammar].
    [Delete|Remove|Drop|Sort|Save] the [second paragraph|duplicates|last row|unused imports].
    [What's|Calculate|Convert] {n} [times {n}|miles in km|percent of {n}][?|.]
    How [far|big|old|expensive|safe] is {city}?
    I [need|want|would like] [a {piece} about {topic}|help with {code}|to know more about {topic}|ideas for a party].
    [If I were|Suppose someone is|Would it help to be] a {job}, [what would I earn|is a licence needed]?
    [How do enzymes act as catalysts|What role does {topic} play|Who played the lead in that film|Can a phone act as a router]?
    [What do I|Which {goods} would I|Do you think I'd] [like|prefer|enjoy]?
    [Go on|Continue|Next|Another one|What else|And then|Give me three more][.|?]
- labels: []
  unsure: [request]
  chatter: true
  copies: 10
  texts: |
    [Hey|Hi|Hello|Good morning][| {name}]! [How are you?|Long time no see.|What's new?|How have you been?|Good to hear from you.]
    [No|Nope|No thanks|Not really|Not yet|No, that's all|No, go ahead|No problem|No worries|Not today].
    [Yes|OK|Sure|Right|I see|Got it|Fine|Maybe|Hmm|Makes sense|Yeah, true|Agreed].
    [Never mind|Forget it|Doesn't matter|I forget|I can't remember|I always forget that word|I don't know].
    [What got you into|How long have you been|Do you like|Have you tried|What do you love about] {hobby}?
    [How did it go|What happened next|How did that feel|What's your favourite|Any plans for the weekend|What inspired you]?
    [Talk soon|Take care|See you|Bye|Keep me posted|Let me know if you need anything|Have a good one][|, {name}].
    [Never give up|Always believe in yourself|Keep going|Don't forget to rest|Remember, you're not alone|Stay strong|Don't ever change].
    I'm [always here for you|sorry to hear that|sure it'll work out|not sure|a bit sleepy|just looking|with you on that].
    I'd [love|like] to [see it|come along|hear more|try that] [sometime|one day].
- labels: []
  unsure: [enthusiasm, personal]
  chatter: true
  copies: 14
  texts: |
    {virtue} [is so important|really matters|makes all the difference|is everything|can be so healing|always helps].
    [It's|It must be] [nice|hard|rewarding|important] to [have people around you|take a break|see progress|follow your dreams].
    [Thanks|Thank you|Cheers], {name}. [Your support means a lot|I appreciate it|I'll keep that in mind|I won't give up].
    [Moments|Days|People|Things] like [that|these] [remind me what matters|make it all worthwhile|are hard to forget].
    [Sounds like|Glad|I bet] you [had fun|enjoy {hobby}|found your thing|really love {goods}].
    I remember [that day|when we went {hobby}|you telling me].
    [Yeah|Totally|Definitely], [{hobby} is a good way to unwind|life can be tough|it's all about balance|it was worth it].
    I'll [never forget it|give it a try|check it out|let you know how it goes|keep at it].
- labels: []
  unsure: [personal]
  copies: 12
  texts: |
    [|FYI, ]{note}.
    [{name}|My {kin}|The customer|Everyone] [loves|hates|prefers|avoids] {thing}.
    [{name}|My {kin}|The sign] [said|wrote|says] "[I love {thing}|never {vice}|forget about me|that's not true]".
    {kind} [are popular in {city}|cost more these days|tend to last longer|are on sale].
    [Here are some options|You could try|I recommend|A good choice would be]: {kind}.
    [Traceback: KeyError at line {n}|def run(x): return x + {n}|SELECT id FROM orders LIMIT {n};|npm ERR! code {n}|{city}|{n}|{name}]
- labels: []
  unsure: [personal, request]
  copies: 6
  texts: |
    [Wie spät ist es|Das Wetter ist heute schön|Wir fahren morgen nach {city}|Kannst du mir helfen|Der Zug kommt um {n} Uhr].
    [Où est la gare|Il pleut depuis ce matin|Nous partons demain|Quelle heure est-il|Le dossier est sur la table].
    [No sé dónde está|Mañana vamos al mercado|Qué hora es|La tienda abre a las {n}|Non so che ore sono|O trem chega amanhã].
    [今天天气很好|请问车站在哪里|明日は雨です|Сегодня холодно|Где находится вокзал|오늘 날씨가 좋아요|أين المحطة|आज मौसम अच्छा है]

# A question does not make a bare request of a turn that also tells something.
- labels: [personal]
  copies: 45
  texts: |
    [{fact}|I'm a {job}][.|,] {question}
    {question} [{fact}|I'm a {job}][| by the way|, if that matters].
- labels: [personal, preference]
  copies: 30
  texts: |
    I [can't stand|love|avoid|prefer|don't like] {thing}[.|,] {question}

# Near misses: the words of a preference, a change or a complaint, in sentences that are none.
- labels: []
  unsure: [request]
  chatter: true
  copies: 14
  texts: |
    [Do you|Did you|Would you|Do you still|Don't you] [prefer|only use|avoid|enjoy|hate|miss|ever try] {thing}?
    [What kind of|Which|Got any favourite|Any new|Are you into] {goods}[| do you go for| lately]?
    [Why did you|When did you|What made you|How did you] [pick|give up|switch to|get interested in|stop] {hobby}?
    [Are you still|Have you been|Are you thinking of] [{hobby}|working at {firm}|moving to {city}]?
    [You could|You should|Maybe|It's wise to] [borrow|rent|test|ask around for] {kind}.
    [You're|You seem|You've always been] so [dedicated to|good at|passionate about|committed to] {hobby}.
    I [can imagine|bet|get that|know|hear you,] [it's|that was|it must be] {mood}.
    [Sorry|That's rough|Oh no|What a shame], [that sounds {mood}|I hope it gets better|losing a {pet} is hard].
    [Remember that|Just remember,|Keep in mind,] [every step counts|setbacks pass|nobody is perfect|good things take a while].
- labels: []
  unsure: [enthusiasm, personal]
  chatter: true
  copies: 24
  texts: |
    [Many|Most people|Some folk] [get|draw|find] {feeling} [from|in] {subject}.
    {subject} [is|can be|was|has been|sounds|looks] [|so |really |pretty ]{mood}.
    {subject} [takes patience|builds stamina|is good for the brain|needs practice|draws a crowd|never gets old].
    [It's|Isn't it] {great} [how|that|when] {subject} [can bring {feeling}|changes things|comes together].
    There's [something|so much] [magical|special|to learn|to be said] about {subject}.
    [We all need|Everyone deserves|It's good to have|You can't put a price on] {feeling}[| now and then].
    [The {piece}|The journey|The weather|The queue] [was|turned out|got] {mood}[| in the end| by noon].
    I [love|like|admire|appreciate] [how|the way|that] [you|it|they] [turned out|captured it|keep going|looks|thought of that].
    [She|He|They|A neighbour] [changed schools|moved away|quit {hobby}|had a {mood} year|only buys {kind}].
- labels: [personal]
  unsure: [enthusiasm]
  chatter: true
  copies: 24
  texts: |
    {subject} [gives me|gave me|has brought me|fills me with] {feeling}.
    {subject} [got me out of a rut|means a lot to me|takes up my evenings|cheered me up|has taught me plenty].
    I'm [grateful for|lucky to have|proud of|focused on|busy with|excited about|looking forward to] {subject}.
    I [tried|saw|ordered|came across|was given|tested|picked up] some {kind} {when}[|, it was {mood}].
    [I won|I entered|We lost|I hosted|I trained for|I organised] [a contest|the final|{event}] {when}.
    [Learning|Practising|Teaching|Taking up] [{hobby}|{language}] has been {mood}[| for me|, but I'm improving].
    I'm [determined|trying|working hard|doing my best] to [make it happen|get better at {hobby}|reach my goal|stay positive].
    I had a {mood} [week|day|time at {event}|chat with my {kin}][|, and it left me a bit down].
- labels: [request]
  unsure: [personal]
  copies: 14
  texts: |
    I'm [looking for|shopping for|thinking of getting|in the market for] [new |some |]{goods}. [Any suggestions?|What do you recommend?|Where do I start?]
    I [want|would like|need] to [find|choose|learn about|try] [{goods}|{hobby}]. [Can you suggest something?|What are my options?]
- labels: [request]
  copies: 14
  texts: |
    [Identify|Label|Rank|Match|Predict|Design|Outline|Invent|Estimate|Decide on] [the|a suitable|each] [category|title|sentiment|next item|cause|schedule] [for|of|in] the [given|following] [sentence|paragraph|words|situation|review].
    [Come up with|Think of|Make a list of|Brainstorm|Name] [|{n} ][questions|uses|slogans|rhymes|tips] [about|for] [{topic}|{goods}|{hobby}].
    [Reply to|Answer|Respond to|Finish|Add a line to] [this|the|my] {piece}[| by {day}| for me].
    [Could you|Can you|Would you] [suggest|recommend|point me to] [some|a few] [popular|good] {goods} [I might enjoy|for my stay in {city}|for a beginner]?
- labels: [role_play]
  unsure: [request, personal, standing_instruction]
  copies: 24
  texts: |
    [For this chat, be|You'll be playing|Your role is|Please function as|I'm asking you to act as] {role}. [Your job is to|You will|You must] {duty} and {duty}.
    [Act as|You're|Take the part of] {role} who [will|has to] {duty}. [To begin|First up|Opening line]: "[{fact}|I could use help with {topic}]"
