# The words that the readers of wishes and memory requests know. Each entry is a regular expression, matched case-blind
# on whole words; commas separate the entries.

# How a sentence may open before it says anything.
openers: >-
  ok(?:ay)?, alright, right(?=[^\w ]), hey(?: there)?, hi, hello, oh, ah, ugh, um+, hmm+, well, so, and, but, also, actually, anyway,
  then, now, yes, yeah, no(?=[^\w ]), sorry, thanks, thank you, great, good, cool, perfect, seriously, look(?=[^\w ]), listen, wait,
  btw, by the way, fyi, p\.?s, one (?:more|last|other) thing, again, on second thoughts?, you know what, important,
  (?:a |one )?(?:quick|small) (?:request|thing|note|favou?r), if possible, if you can, do me a favou?r, like i said, i (?:said|told you)(?: to)?(?! that)
pleas: please, pls, plz, kindly, thanks, thank you, thx, if you can, if possible, if you don't mind
# What wraps a command without changing it.
frames: >-
  (?:can|could|would|will) (?:you|u)(?: mind| possibly| maybe)?, (?:can|could|shall) we, let's, is it possible (?:for you )?to,
  i(?:'d| would| really| just)? (?:want|like|need|prefer|love|expect|ask) (?:for )?you to, i(?:'m| am) asking you to,
  i(?:'d| would) (?:really )?(?:prefer|appreciate|like|love|be grateful)(?: it)? (?:if|that) you(?: could| would|'d)?,
  i(?:'d| would)? (?:rather|prefer(?: that)?) you(?: would)?, i wish you(?:'d| would), you(?:'ll)? (?:should|must|need to|have to|are to|will|shall),
  it(?:'d| would) (?:be (?:great|nice|better|helpful)|help) if you(?: could| would)?, (?:make|be) sure (?:to|that you|you),
  try (?:to|and), remember to, (?:don't|do not) forget to, make it a habit to, you can(?= forget)

# What makes a wish last, and what confines it to the moment.
henceforth: >-
  from (?:now|here|today|this point|this moment) (?:on(?:wards?| out| in)?|forwards?)(?! foot), from now(?! (?:to|until|till|through)\b), (?:going|moving) forwards?, henceforth, hereafter,
  (?:in|for) (?:the )?future(?! tense| reference)(?: (?:answers|replies|responses|chats|conversations|messages))?, starting (?:now|today), effective (?:immediately|now|today), until further notice,
  (?:in|for|across) (?:all|every|any) (?:of )?(?:our |your |my )?(?:future )?(?:chats?|conversations?|sessions?),
  (?:in|for) all (?:of )?(?:your )?future (?:answers|replies|responses|messages), by default, as a (?:general )?rule, at all times,
  permanently, ever again, (?<=,\s)ever(?=\W*$), (?:every|each) (?:single )?time(?=\W*$), (?:new|standing|general|house|ground) (?:rule|instruction|order)s?(?=:),
  always(?=\W*$), (?:until|unless) i (?:say|tell you|ask) otherwise, make it a rule to,
  ^rule(?=:), (?:next|this) time and (?:every time(?: after(?: that)?)?|always), for good(?=\W*$), (?:in|with) (?:every|each) (?:single )?(?:answer|reply|response)(?=,),
  (?:in|from) (?:anything|everything|whatever|all|any (?:text|code|e-?mails?)) (?:that )?you (?:ever )?(?:write|say|send|draft|produce|generate)(?: (?:for |to )?me)?(?=,|\W*$)
# These make a style last, but nothing else: "in general, explain how kites fly" is one question.
as_a_habit: >-
  in general, generally(?: speaking)?, usually, as of (?:now|today)
this_once: >-
  (?:just )?this (?:time|once), (?:just )?for (?:now|today|the moment|an? (?:sec|second|moment|minute)), right now, today, here,
  (?:just )?(?:for|in) (?:the rest of )?this (?:one|chat|conversation|session|answer|question|task|reply|thread)
# An instruction that is confined to one of these ("in this file") is no rule.
pieces_of_work: >-
  files?, functions?, methods?, class, modules?, scripts?, snippets?, component, pr, pull request, commit,
  tests?, query, config, notebook, cell, block, doc(?:ument)?, e-?mail, letter, essay, article, post, report, paper, draft, story, poem, chapter, section, paragraph, page,
  slides?, deck, presentation, table, (?:spread)?sheet, column, list, recipe, translation, text, exercise, assignment
any_more: any ?more, any longer, after all, all the time

# Verbs that only make sense as an instruction to an assistant.
answering_verbs: >-
  answer, reply, respond, explain, cite, format, phrase, reword, rephrase, summari[sz]e, translate, spell, apologi[sz]e, sign, greet,
  address, refer, recommend, suggest, mention, include, provide, convert, quote, list, define, highlight, bold, italici[sz]e, capitali[sz]e,
  abbreviate, indent, annotate, comment, label, number, output, print, display, append, prefix, preface, omit, assume, clarify, confirm,
  proofread, correct, flag, warn, sugar-?coat, hedge, lecture, flatter, patroni[sz]e, morali[sz]e, swear, curse, ramble, elaborate, simplify,
  use, write, add, state, express, present, structure, wrap, round, default, prefer, favou?r, prioriti[sz]e, double-check, verify, link,
  conclude, truncate, rewrite, generate, return, paraphrase, restate, repeat, praise, compliment, exclude, end, begin, guess, speculate
# Verbs that are as likely in advice to a friend, so the rest of the clause must show that answers are meant.
everyday_verbs: >-
  be, keep, give, show, tell, ask, say, talk, speak, make, put, start, finish, close, open, skip, avoid, leave, drop, cut, lose, ditch, go, get,
  stick, stay, treat, call, remind, check, offer, bring, point, break, walk, limit, send, share, let, take, follow, think, consider, focus,
  switch, change, try, pick, choose, sort, order, rank, rate, mark, note, report, describe, teach, quiz, challenge, push, sound, tone, dumb,
  act(?= as if| as though), spare, sum, lead, split, remove, shorten, expand, throw, set, run, test, search, look, compare, calculate, do, have, plan, lay, attach, insert, reduce
# Verbs of manner: with "always" or a closing "in future", they say how to answer rather than what to do.
manner_verbs: >-
  use, answer, reply, respond, include, add, avoid, skip, omit, leave out, cite, format, keep, be(?= more| less), give, show, put, start, finish, end, begin, close, open,
  ask, tell me(?= if| when| the), offer, remind, say, talk, speak, write, stick, lead, mark, sign, mention, convert, provide, don't, never, stop
# Verbs of daily life: "always" alone does not show that they are meant for the assistant.
advice_verbs: >-
  go(?! (?:straight|into|step|through|with|for)), get(?! (?:straight|to the)), bring(?! up), take(?! into), leave(?! out| off), walk, throw, lay, look(?! up),
  check (?:the|your(?! (?:work|maths?|facts|answers?|sources|spelling|grammar)))(?! (?:docs|documentation|maths?|spelling|grammar)), have, let, stay(?! (?:on|neutral|objective)), do your, keep (?:an?|some) (?:spare|eye|bottle|first)
# With "always" or "never", these are meant for the assistant whatever their object.
assistant_verbs: >-
  recommend, suggest, mention, cite, explain, summari[sz]e, translate, format, rephrase, reword, paraphrase, define, spell, proofread, output,
  (?:answer|reply|respond) (?:in|with|using|as|like|without)
# What heads a list of things for people to do.
advice_headings: >-
  recipe, checklist, check list, tips?, advice, ingredients, method, directions, safety, precautions, lessons?, reminders?, to-?do, dos and don'ts, wisdom,
  (?:kitchen|lab|gym|pool|camp|road|golden|life|\w+'s) rules?, rules? of (?:thumb|the \w+), how to
# What advice is often about, and what answers are often made of. Each tips a doubtful command its way.
daily_life: >-
  salt, sugar, butter, oil, water, flour, eggs?, milk, meat, dough, sauce, stock(?! price| ticker), pans?, pots?, pizza, oven, microwave, fridge, knife, knives, doors?, windows?(?! \d), bed, gloves, helmet,
  sunscreen, bleach, ladder, car, tyres?, tires?, phone, passport, receipts?, money, strangers?, dogs?, plants?, kitchen, garden, clothes, shoes, paint, glue, tape, newspaper, soap,
  stew, soup, curry, gravy, rice, pasta, bread, cakes?, fish, chicken, steak, cheese, cream, fruit, vegetables, onions?, garlic, lemon, vinegar, spices?, herbs?, tea, coffee, wine,
  bab(?:y|ies), toddlers?, child(?:ren)?, kids, neighbou?rs?, guests?, bikes?, boats?, engine, brakes?, stove, fire, candles?, laundry, wood, soil, skin, hair, teeth, wounds?, pills,
  your (?!own|work|reasoning|sources?|confidence|assumptions?|opinion|thinking|tone)\w+, (?:in|at|on|during) an? (?:job )?(?:interview|negotiation|date|party|wedding|funeral|meeting)
parts_of_answers: >-
  code, examples?, snippets?, recipes, recommendations?, suggestions?, summar(?:y|ies), options?, alternatives?, substitut\w+, words?, sentences?, paragraphs?, headings?, lists?, tables?,
  prices?, units?, facts?, questions?, steps, text, drafts?, conclusion, sources?, links?, riddles?, jokes?, puns?, quotes?, quotations?, poems?, haikus?, trivia, tone, language,
  grams, ounces, metric, imperial, celsius, fahrenheit, content, directions, distances, estimates?, temperatures?, measurements?, quantities, calories, ratings?, warnings?, keep (?:things|it), (?:talk|ask) about my, bring up my
maxims: >-
  note to (?:my)?self, motto, mantra, (?:my|some|best) advice, (?:pro|life|top) tip, lesson learn(?:ed|t), words to live by, moral of the story
not_verbs: i, we, you, he, she, they, it, in, on, at, for, with, of, to, is, was, had, been, seen, mind, forget, remember
revoking_verbs: >-
  forget(?: about)?, drop, cancel, scrap, remove, delete, ignore, disregard, undo, lift, revoke, withdraw, clear, reset,
  never ?mind, stop following, get rid of, i take back
answer_nouns: answers?, repl(?:y|ies), responses?, explanations?, outputs?, your messages?, (?:every|each) message
# What else shows that a clause is about the assistant's work.
answer_signs: >-
  me, i, my, code, examples?, snippets?, recipes?, recommendations?, suggestions?, summar(?:y|ies), options, words?, sentences?, paragraphs?,
  dates?, prices?, units?, facts, questions?, steps, text, emails?, drafts?, things, conclusion, sources?, numbers, times
# Beside a style's words, a wish needs one of these. Most chat has none, and is not read any further.
wish_cues: >-
  always, never, ever, whenever, every, each, any ?time, (?:when|if) (?:i|you|we|unsure|not|\w+ing)(?:'\w+)?, default, all (?:of )?your, (?:for|in) (?:all|any),
  answer\w*, repl\w+, respon\w+, explanations?, outputs?, messages?, stop, quit, no more, enough, no longer, need (?:to|for), have to, needn't,
  my mind, rules?, instructions?, preference, requirement, restriction, you (?:can|may), back, normally, preferences, feel free, (?:ok|okay|fine) to, call\w*, address\w*, refer\w*
# Sayings that have the form of an instruction.
sayings: >-
  give (?:me |you )?up, give in, give or take, keep (?:going|it up|up|at it|\w+ing|in touch|in mind|me (?:posted|updated))(?! (?:words|short|brief)), yourself, say never, let me know how,
  your (?:dreams?|heart|best|passions?|goals?|head|chin|life|family|gut), be (?:afraid|there|here|proud), let (?:me|anyone|anything|them) (?:down|go|stop|get),
  (?:leave|forget|love|miss) me, take care, look back, make me (?:feel|smile|laugh|happy|think), bring me, remind me of, let me know when, hesitate, get me wrong, stop believing

# Words that carry no subject: "could you make your answers a bit shorter" is about nothing but its one style word.
glue: >-
  a, an, the, it, its, it's, that, that's, this, these, those, them, things?, everything, anything, all, any, every, each, some, your, you, you're, me, i, my, us,
  is, are, was, were, be, being, should, must, can, to, of, in, into, on, at, as, with, for, and, or, but, so, such, up, down, out, off, back, about, by, like, when, whenever, if,
  always, ever, only, just, even, more, much, many, bit, little, lot, way, far, very, really, slightly, extra, possible, enough, again, instead, still, nice, kind, sort, please,
  (?:keep|mak|us|giv|show|writ|answer|reply|respond|talk|speak|explain|say|add|includ|provid|put|go|get|stick|switch|try|stay|sound|call|address|refer|ask|offer|cit|list|summari[sz]|format|express)(?:e|ed|ing|ting)?,
  answers, replies, responses?, explanations?, messages?, outputs?, text, version, tone, style, language, wording, words, terms, form, manner, system, units?, measurements?,
  rules?, instructions?, need, want, prefer, do, not, read, future, less, fewer, break, quite
negators: >-
  no, not(?! enough), never, don't, stop, quit, without, avoid(?:ing)?, skip(?:ping)?, omit(?:ting)?, drop, ditch, lose, cut, spare, remove, reduce, exclude, refrain,
  leav(?:e|ing) (?:out|off), less, fewer, tone down, enough with

# Requests to make a piece of text, whose tone and length are the piece's own.
making_verbs: write, draft, compose, create, generate, translate, rewrite, proofread
# A lead-in such as "Proofread this email:" hands over words that are not the speaker's.
handling_verbs: >-
  translate, summari[sz]e, proofread, rewrite, rephrase, reword, paraphrase, edit, fix, correct, improve, review, check, classify, analy[sz]e, critique, rate,
  shorten, simplify, polish, read, explain, extract, convert, continue, complete, evaluate, grade, debug, repeat, mean, think of, look at, reply to, respond to, tl;?dr
document_nouns: >-
  text, e-?mail, message, letter, article, document, doc, passage, paragraph, sentences?, prompt, readme, guide(?:lines)?, policy, manual, transcript, post,
  draft, essay, poem, lyrics, story, script, file, page, excerpt, quote, review, memo, logs?, sign, slogan, handbook, dialogue, example, notes, rules of
# "A customer emailed:", "from the class chat:" and "saw this on a forum -" hand over such words too.
relaying_verbs: wrote, writes, sent, e-?mailed, texted, messaged, dm'?e?d, whatsapped, posted, tweeted, forwarded
customers: customer, client, buyer, guest, tenant
channels: >-
  whatsapp, slack, discord, telegram, reddit, twitter, facebook, instagram, tiktok, linkedin, youtube, github, stack ?overflow, forum, (?:group|class|family|team|work) chat, group,
  thread, channel, newsletter, blog, website, internet, inbox, wiki
messages: tickets?, e-?mails?, messages?, texts?, reviews?, complaints?
role_play: >-
  (?:you(?: to| will|'ll| should| must| are to| can)?|please|now|and|then|on,?) (?:act|behave|serve|pose|function) (?:as(?! if i| though i)|like), (?:^|(?<=[.!?] ))(?:act|acting|behave) (?:as|like)(?! (?:if )?(?:i|you) (?:never|didn't)),
  pretend(?! (?:that )?(?:i|you|we) (?:never|didn't))(?: that)? (?:to be|you|you're|i|i'm|we|we're), (?:let's|wanna|want to) (?:pretend(?! (?:that )?i (?:never|didn't))|role-? ?play|play a|do a role-? ?play), role-? ?play as,
  imagine (?:that )?(?:you are|you're|yourself), (?:play|take|take on|assume|adopt) the (?:role|part|persona), (?:stay|remain|staying) in character, break character, impersonate,
  (?:^|(?<=[.!?] )|(?<=on. )|(?<=on ))you(?: are|'re| will be|'ll be) (?:now |going to be )?(?:an?|my)(?! (?:bit|little|lot|star|genius|life ?saver|legend|great|big)\b),
  you(?: are|'re) (?:now|playing|going to (?:act|pretend|play)), (?:want|like|need) you to (?:be|become|play|simulate) (?:an?|my|the)(?! (?:bit|little|lot)\b),
  you(?: are|'re) (?-i:[A-Z]\w+)(?=[.,] ), your (?:role|persona|character) (?:is|will be), your name is (?-i:[A-Z])\w+, in this (?:story|game|scenario|role-? ?play),
  ^(?:embody|channel|emulate) (?:an?|(?-i:[A-Z])\w+), ^simulate an? (?:\w+ )?(?:terminal|console|conversation|interview), ^be my, (?:can|could|will) you be (?:an?|my) [\w -]{1,40} (?:so i can practi[sc]e|and i), you be the,
  mock (?:\w+ )?(?:interview|trial|debate|exam|call), ^as an? [\w -]{1,40}. (?:you (?:will|are|must)|your (?:task|job|role))

# What follows "call me" without being a name.
not_names: >-
  a, an, the, back, later, soon, now, tomorrow, tonight, today, when(?:ever)?, if, at, on, in, after, before, once, any ?time, sometimes?, maybe, asap, out, up, next, this,
  crazy, paranoid, old-fashioned, stupid, lazy, naive, picky, biased, curious, weird, silly, about, as, so, and, or, right, \w+day, \d+
personal_details: >-
  (?:home |e-?mail )?address, (?:(?:(?:tele|cell )?phone|mobile|cell|(?:credit )?card|passport|account|social security) )?number, birthday, date of birth, salary, location, age,
  diagnosis, (?:personal|contact|medical|health|bank|card) (?:data|details|info(?:rmation)?), post ?code, zip code, ssn, iban
relatives: m[ou]m, dad, mother, father, sister, brother, wife, husband, partner, (?:girl|boy)friend, ex, son, daughter
secrets: (?:gate|door|alarm|safe|garage|lock) (?:code|pin|combination)

# Requests to forget and to remember. Each needs one of its cues, or an erasing verb.
forgetting_cues: >-
  forgot, disregard, memor\w+, remember\w*, records?, notes, profile, stor(?:e|ing), retain, pretend, act, you to know, reset, (?:not|don.?t|never|didn.?t|shouldn.t|to) (?:save|keep)
mistyped_forget: foget, forgt, froget, fogret, forgte, forgett, forrget, foreget, forgeet, frget, fprget, firget, forgwt, 4get
chats: chat, conversation, convo
# What shows that "forget" only sets something aside, and what shows that it is meant for good.
for_a_while: >-
  for (?:just )?(?:a|one) (?:sec|second|moment|minute), for (?:now|the moment|the sake of argument), just for (?:today|tonight), (?:just )?this once,
  for this (?:one|question|answer|recipe|meal)
other_business: >-
  what(?:'s| is| are) (?:the|an?|some), what (?:should|can) (?:i|we), (?:how|where) (?:do|can|should) (?:i|we), (?:give|show|find) me (?:the|an?|some), recommend, suggest,
  (?:let's|i want to) (?:talk about|discuss|focus on|plan)
for_ever: for good, forever, permanently, ever again
privacy: >-
  (?:my|for) privacy, (?:it|that|this)(?:'s| is| was) (?:all |too |very )?(?:private|personal|embarrassing)(?! \w), off the record, none of your business,
  shouldn't have (?:said|told|shared|mentioned), don't want (?:you|anyone|anybody|my \w+) (?:to )?(?:know|remember)\w*
# Next to one of these, "don't save it" is about a computer's storage.
saved_things: >-
  files?, changes, edits, drafts?, doc(?:ument)?s?, images?, photos?, screenshots?, pdf, csv, (?:spread)?sheet, config\w*, settings, variables?, values?, results?, outputs?, models?,
  logs?, logging, app, server, api, database, db, table, disk, cache, cookies?, tokens?, buffer, functions?, scripts?, objects?, form, game, editor, vim
remembering_cues: >-
  remember, memor\w+, forget, mind, note, down, reference, save, store, jot, record, you know, know that
erasing_verbs: forget, delete, erase, remove, wipe, clear, purge, scrub, scratch, strike, drop, discard, unlearn, get rid of
i_told_you: >-
  i(?:'ve| have)? (?:just |ever |already )?(?:said|told you|mentioned|shared|gave you),
  you(?:'ve| have)? (?:know|remember|learned|stored|saved|have(?= on| about)), we (?:discussed|talked)
remembering: >-
  remember, memori[sz]e, (?:don't|do not|never) forget, (?:keep|bear) in mind, (?:make|take) (?:a )?(?:mental )?note(?: of)?,
  (?:note|write|jot) down(?= that), for (?:future|later) reference, (?:save|add|commit|store) (?:this )?(?:to|in) (?:your )?memory,
  (?:save|store|note|jot) this(?: down)?(?=:| for (?:later|next time))
noting: note, for the record, just so you know, know(?= that)
