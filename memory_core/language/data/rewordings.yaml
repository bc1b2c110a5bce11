# Regular expressions that make a question to the graph plain. Case does not count.

# What may come, any number of times, before the question itself
openings:
  - 'hey|hi|ok|okay|so|and|also|um|hmm|btw|sorry|please|quick question|by the way|just checking'
  - '(?:can|could) you'
  - '(?:would|will) you(?= (?:please|tell|remind|name|list|count))'
  - '(?:do|would) you (?:happen to )?(?:know|remember|recall)'
  - '(?:tell|remind) me(?: again)?(?: of)?'
  - 'let me know'
  - 'i(?: have|[''’]ve)? (?:forget|forgot(?:ten)?|wonder)'
  - 'i(?: was| am|[''’]m) (?:wondering|curious)'
  - 'i(?: would|[''’]d) like to know'
  - 'i (?:want|need) to know'
  - 'i can(?:[''’]?t|not) (?:remember|recall)'
  - 'any idea'

# Each with what takes its place, in this order
plainer:
  '(?: please| again|, (?:please|again|correct|right|(?:is|does|do|are)n[''’]?t \w+|do you know))\W{0,3}$': ''
  '\b(?:did|have) i (?:say|said|tell you|told you|mention(?:ed)?)(?: that)?(?= (?!about))': 'is it that'
  '\b(?:do|that) i know (?:who|that) ': ''
  '\b(people|anyone|person) (?:that |do )?i know\b': '\1'
  '^((?:count|tally|list|name|add)\b.*) for me\b': '\1'
  '\b(how many|which) folks\b': '\1 people'
  '\b(give|show) me\b': '\1'
  '\bof (?:mine|ours)\b': 'of me'
  '^(is|are|was|does|do|did|has|have)n[''’]?t\b': '\1'
  '\blast name\b': 'surname'
  '^what do i call\b': 'what is the name of'
  '\b(?:other|better) half\b': 'partner'
  '\b(?:brother and sister|sister and brother)(?=\W{0,3}$)': 'siblings'
  '\b(?:husband|man) and wife\b': 'married'
  '\bi[''’]m\b': 'I am'
  '\bi[''’]ve\b': 'I have'
  '\b(what|who|where|when|how)[''’]?s\b': '\1 is'
