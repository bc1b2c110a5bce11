# News that ends a fact, and plain words for it. With anything said beside it, the same words may be of another time,
# another person or another matter, so a pattern must fit the whole message, less a "btw" and a recent date.
# The notation is that of rewordings.yaml.

# Health
# A miscarriage with no date may be history.
- ['(?:i|we) (?:have )?(?:just )?(?:(?:had a miscarriage|miscarried)(?= )|lost (?:the|our) baby)', 'I used to be pregnant']
- ['(?:i|we) (?:just |finally )?had (?:the|our) baby', 'I used to be pregnant, and I have a child']
- ['(my (?:wife|partner|girlfriend)) (?:just )?(?:(?:had a miscarriage|miscarried)(?= )|lost (?:the|our) baby)', '\1 used to be pregnant']
- ['i am (?:now |officially |finally ){0,2}cancer[- ]free', 'I recovered from cancer']
- ['i (?:have )?(?:finally |officially )?beat (cancer|leuka?emia|lymphoma)', 'I recovered from \1']
- ['i (?:have )?(?:outgrew|outgrown|(?:grew|grown) out of) my (?:(\w+) allergy|allergy to (\w+))', 'I used to be allergic to \1\2']
- ['i (?:have )?(?:outgrew|outgrown|(?:grew|grown) out of) my (<conditions_had>)', 'I recovered from \1']
# A medicine stopped "today" may be taken again tomorrow.
- ['i (?:have )?(?:finally )?(?:stopped|discontinued|came off) (?:the |my )?(?!pills|medication)(<medications>)(?: last (?:week|month))?(?! \w)', 'I stopped taking \1']
- ['(?:turns out )?it (?:is not|isn''?t) (<allergens>s?) (?:that )?i am allergic to(?:[,;]| -|,? but) (?:it is |its )?(?:actually )?(<allergens>s?(?: drugs)?)', 'I am not allergic to \1, and I am allergic to \2']
- ['i am not allergic to (<X>)(?:[,;]| -) (?:it is|its) actually (<allergens>s?(?: drugs)?)', 'I am not allergic to \1, and I am allergic to \2']

# Partings
- ['(?:my|our) divorce (?:was |is (?!.* on )|got |has been )?(?:finally |now |officially )?(?:finali[sz]ed|final|came through)', 'I got divorced']
- ['(my (?:wife|husband)) and i are (?:separating|divorcing|getting divorced)', 'I broke up with \1']
- ['we(?: are|''re) getting divorced', 'I broke up']
- ['i (?:just |finally )?(?:ended things|broke (?:it|things) off) with (<Name>|my (?:boyfriend|girlfriend))', 'I broke up with \1']

# Work and study
- ['i (?:handed|gave|put) in my notice(?:,| and) (?:my )?last day was (?:today|yesterday|\w{3,6}day)', 'I quit my job']
- ['i (?:have )?(?:just |finally )?(?:graduated(?! \w)|dropped out of (?:uni|university|college))', 'I ended my studies']
- ['i (?:have )?(?:just |finally )?retired(?: in (?-i:(?=[A-Z]))<time_units>| last (?:month|year))?(?! \w)', 'I retired for good']

# Plain already, but for the subject that chat drops
- ['i (?:just |finally )?quit (?!<tools>|<products>|<platforms>)(my job|(?-i:[a-z]+))', 'I quit \1']
- ['i am (?:no longer|not(?=.* any ?more)) ((?:an? )?(?:<diets>|<occupations>))(?: any ?more)?', 'I am not \1 anymore']
- ['i am (?:(?:severely|very|deathly) )?allergic to (\w+(?:(?:,| and) <allergens>s?){0,4})', 'I am allergic to \1']
- ['i am (\d\d? (?:weeks|months) pregnant)', 'I am \1']
