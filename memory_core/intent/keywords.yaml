# The keyword reader's cues: regular expressions, matched case-blind on whole words, in the speaker's own prose.
# Wishes, role play and memory requests have readers of their own.
correction:
  - i meant|correction|i misspoke|my (?:mistake|bad)|typo|should (?:be|have been|have said)|make that|mixed up|not quite
  - (?:no|nope|actually|sorry), (?:it's|it is|it was|i|my|the|she|he|we)|(?<=\w, )not (?!really|sure|yet|too|bad)\w+
denial:
  - (?:that's|that is|this is|you're|you are) (?:just |simply )?(?:wrong|false|incorrect|untrue|mistaken|not (?:true|right|correct|accurate))
  - i(?:'ve| have)? (?:never|didn't|did not) (?:said|say|told|tell|mention|mentioned|lived|worked)|never happened|made that up|no, i(?:'m not| don't)
enthusiasm:
  - awesome|amazing|fantastic|brilliant|excellent|wonderful|perfect|wow|yay|congrat\w+|excited|thrilled|nailed it|well done|proud of you
  - love (?:it|this|that)|(?:that's|this is|sounds|looks) (?:so |really )?(?:great|cool|good)|(?:great|good|nice) (?:job|work)|thanks? (?:you )?so much
personal:
  - my (?:name|wife|husband|partner|son|daughter|kids?|mum|mom|dad|mother|father|sister|brother|family|dog|cat|job|birthday|favou?rite)
  - i (?:\w+ly |just )?(?:live|work|study|teach|own|drive|speak|grew up|was born|moved|went|play|got|started|have (?:a|an|two|three)(?! question))
  - i(?:'m| am) (?:an?|from|\d+|married|allergic|vegan|vegetarian)|i've been|i (?:love|like|enjoy|hate|prefer) (?!it\b|that\b|this\b)\w+
frustration:
  - ugh|argh|wtf|damn\w*|useless|ridiculous|stupid|annoy\w+|frustrat\w+|fed up|sick of|sucks|terrible|awful|fuck\w*|waste of
  - still (?:doesn't|not|broken|wrong)|how many times|already told you|not listening|you keep|come on
contradiction:
  - no longer|any ?more|used to|changed my mind|moved (?:to|back)|switched|i quit|gave up|given up|i(?:'ve)? stopped|broke up|on second thoughts?
preference:
  - i(?:'d| would)? (?:\w+ly |much )?(?:prefer|rather|love|like|enjoy|hate|dislike|avoid|refuse|detest|can't stand|(?:don't|do not) (?:like|enjoy|eat)) (?!it\b|that\b|this\b|your?\b|how\b|the way\b|to (?:see|hear|know)\b)\w+
  - my favou?rite|allergic|intolerant|aversion|preference for|(?:not a|big|huge) fan of|i only|not interested in|i(?:'m| am) (?:a )?(?:vegan|vegetarian)
request:
  - ^(?:please |(?:can|could|would) you )?(?:what|who|where|when|why|how|which|is|are|do|does|can|should|<answering_verbs>|<handling_verbs>|<making_verbs>|give|tell|show|make|find|help|describe|plan|compare)
