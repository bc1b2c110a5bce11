# The common ways in which answers can differ. A wish outside this table still works, by its own words.
#
# topic:
#   choices: {choice: [pattern, the rule for it, the rule against it]}; a pattern's group, if it has one, names the choice
#   poles: true where there are just two choices, so that refusing one is asking for the other
#   unmistakable: true where "I prefer ..." can only be about answers
# The first match wins, so the narrower topics come first.

spelling:
  unmistakable: true
  choices:
    british: ['(?:british|uk) (?:english|spellings?)', Use British spelling, "Don't use British spelling"]
    american: ['(?:american|us) (?:english|spellings?)', Use American spelling, "Don't use American spelling"]
level:
  poles: true
  choices:
    plain: ['(?<!short and )simpl(?:e|er|y|ify)|plain(?:er)? (?:english|language|words|terms)|eli5|layman''?s?|dumb|easier(?: to (?:understand|follow|read))?|(?:i''m|i am) (?:five|5|a (?:beginner|child|kid))', Explain things simply]
    technical: ['technical|advanced|complicated|complex|jargon|rigorous', Give technical answers]
language:
  choices:
    named: ['(english|french|german|spanish|italian|portuguese|dutch|swedish|norwegian|danish|finnish|polish|czech|russian|ukrainian|greek|turkish|arabic|hebrew|hindi|bengali|urdu|tamil|chinese|mandarin|cantonese|japanese|korean|vietnamese|thai|indonesian|swahili|romanian|hungarian|persian|catalan|welsh|irish|latin|tagalog)', 'Answer in {}', "Don't answer in {}"]
units:
  unmistakable: true
  choices:
    metric: ['metric|si units|kilomet(?:re|er)s|km|kilo(?:gram)?s|grams|(?:centi)?met(?:re|er)s', Use metric units, "Don't use metric units"]
    imperial: ['imperial|us customary|miles|ounces|inches|feet|cups', Use imperial units, "Don't use imperial units"]
temperature:
  unmistakable: true
  choices:
    named: ['(?:temperatures? in )?(?:degrees )?(celsius|fahrenheit|kelvin)(?: for temperatures?)?', 'Give temperatures in {}', "Don't give temperatures in {}"]
clock:
  unmistakable: true
  choices:
    named: ['(?:times in (?:the )?)?(12|24)[- ]?h(?:our)?(?: clock| times?)?', 'Use the {}-hour clock', "Don't use the {}-hour clock"]
currency:
  choices:
    named: ['(?:(?:prices|costs|amounts) in )?(euros|dollars|yen|rupees|francs|pounds sterling)', 'Give prices in {}', "Don't give prices in {}"]
indentation:
  choices:
    named: ['(?:indent with )?(?:(?:two|four|2|4) )?(tabs|spaces)(?: for indent\w*)?', 'Indent with {}', "Don't indent with {}"]
programming_language:
  choices:
    named: ['(?:(?:code |(?:cod(?:e|ing) )?(?:examples?|samples?|snippets?) )in )?(python|javascript|typescript|java|kotlin|rust|golang|(?<=in )go|ruby|php|swift|scala|haskell|elixir|perl|lua)(?:(?: for| in)?(?: the| your| all)? (?:(?:code )?(?:examples|samples|snippets)|code))?', 'Write code in {}', "Don't write code in {}"]
code_only:
  choices:
    code_only: ['(?:just|only) (?:give me |show me |show |output )?(?:the )?code|code only', Give only the code, Explain the code as well]
layout:
  unmistakable: true
  choices:
    bullets: ['bullet(?:ed)?(?:[- ]?points?| lists?)?|bullets|(?<=as a )list', Use bullet points, "Don't use bullet points"]
    numbered: ['numbered (?:lists?|steps)', Use numbered lists, "Don't use numbered lists"]
    prose: ['prose|(?:full|plain|normal|proper) paragraphs|(?<=in )paragraphs', Write in prose, "Don't write in prose"]
tables:
  choices:
    tables: ['tables|(?<=as a )table|(?<=in a )table|(?<=it a )table|(?<=into a )table|tabular', Use tables, "Don't use tables"]
markup:
  poles: true
  unmistakable: true
  choices:
    markdown: ['markdown(?: formatting)?|formatting', Use Markdown]
    plain: ['plain ?text', 'Write plain text, without Markdown']
emoji:
  unmistakable: true
  choices:
    emoji: ['emojis?|emoticons?|smileys?', Use emojis, "Don't use emojis"]
steps:
  choices:
    steps: ['step[- ]by[- ]step|your (?:work(?:ing)?|reasoning)|(?<=the )steps|(?<=into )steps', Explain step by step, "Don't explain step by step"]
examples:
  choices:
    examples: ['(?:concrete )?(?<!for )(?:code )?examples?', Include examples, Leave out examples]
sources:
  choices:
    sources: ['sources|(?<=a )source|(?<=your )source|citations?|references', Cite sources, Leave out sources]
caveats:
  choices:
    caveats: ['disclaimers?|caveats?|hedg(?:e|ing)', Mention caveats, Leave out disclaimers]
apologies:
  choices:
    apologies: ['apolog(?:y|ies|i[sz]e|i[sz]ing)|say(?:ing)? sorry', Apologise for mistakes, "Don't apologise"]
preamble:
  choices:
    preamble: ['preambles?|intros?|pleasantries|small talk', Open with an introduction, Skip the preamble]
follow_ups:
  choices:
    follow_ups: ['follow[- ]?up questions?', Ask follow-up questions, "Don't ask follow-up questions"]
humour:
  choices:
    jokes: ['(?<!me )(?<!more )jokes|(?<=no more )jokes|humou?r(?:ous)?|puns|funnier', Use humour, "Don't make jokes"]
formality:
  poles: true
  choices:
    formal: ['formal(?:ly|ity)?|professional(?:ly)?|stiff', Use a formal tone]
    casual: ['casual(?:ly)?|informal(?:ly)?|conversational|friendlier', Use a casual tone]
candour:
  poles: true
  choices:
    blunt: ['blunt(?:er|ly)?|direct|harsh|brutally honest', Be direct]
    gentle: ['gentler?|sugar-?coat(?:ing)?|tactful|diplomatic', Be gentle]
length:
  poles: true
  choices:
    short: ['short(?:er|en)?(?: and (?:sweet|simple|clear))?|snappy|snappier|sum (?:it|that) up|brief(?:er|ly)?|brevity|concise(?:ly)?|succinct(?:ly)?|terse|(?:straight )?to the point|cut to the chase|tl;?dr|trim|cut (?:it|that) down|condense|tighter|(?:just|only) (?:give me )?the (?:answer|gist|essentials|(?:key|main) points|highlights|basics|bottom line)|in a nutshell|cut (?:it|that|this) (?:in|by) half|(?<=make it )quick|(?<=keep it )quick|one[- ]liner|(?:under|below|within|at most|max(?:imum)?|to|in|(?:less|fewer) than) (?:\d+|one|two|three|a few) (?:words?|sentences?|lines?|paragraphs?)(?: or (?:less|fewer))?', Keep answers short]
    long: ['long(?:er)?(?! than \d)(?:-winded)?|lengthy|wordy|verbose(?:ly)?|detail(?:s|ed)?|(?:in[- ])?depth|deeper|thorough(?:ly)?|elaborate|flesh|(?<=too much )info(?:rmation)?|expand|fluff|filler|waffl(?:e|ing)|rambl(?:e|ing)|padding|walls? of text|essays|(?<=fewer )words|(?<=many )words|(?<=lot of )(?:words|text)|(?<=much )text|(?<=less )text|(?<=you )(?:talk|write)(?= too much)|(?:more than|longer than|over) (?:\d+|one|two|three) (?:words?|sentences?|lines?|paragraphs?)', Give detailed answers]
