# What `advice_fitting.py` learns from: commands that are advice for life, and commands for an assistant. They are
# model-written and model-labelled. Each is tried after "Always" and "Never"; semicolons separate them.

advice: >
  add a pinch of sugar to tomato sauce; use cold butter for pastry; rinse the rice before cooking; put a lid on the pan;
  start with a hot skillet; use fresh herbs; add the garlic last; keep eggs in the fridge; finish with a squeeze of lemon;
  use metal on a non-stick pan; add water to hot oil; open the oven while the cake bakes; cut against the grain;
  use room temperature eggs; wrap the dough in cling film; label leftovers with the date; taste as you go;
  use a sharp knife; skip breakfast; avoid fried food; remove the seeds first; use unsalted butter; add milk after the tea;
  keep raw meat on the bottom shelf; begin with the onions; set a timer; reduce the heat once it boils; use filtered water;
  wear a helmet; use sunscreen; keep your back straight; stretch before a run; start with a warm-up; skip leg day;
  end a workout with stretching; use a spotter; drink plenty of water; finish the course of antibiotics;
  mix alcohol and painkillers; share needles; use a condom; put ice on a burn; avoid screens before bed; use floss;
  lock the back door; unplug the iron; close the gate; put the lid down; use a coaster; keep a torch by the bed;
  use bleach on wool; put foil in the microwave; use a dust sheet when painting; switch off the mains first;
  test the smoke alarm; use a ladder on wet ground; keep matches away from children; run the tap first; use a primer;
  make your bed; put tools back where they belong; use gloves with chemicals; add acid to water; label every sample;
  report spills to the supervisor; sign the visitor book; display your badge; use the handrail; wipe the bench afterwards;
  return the keys to reception; greet customers at the door; answer the phone within three rings; count the till at closing;
  use your mirrors; keep both hands on the wheel; use a phone while driving; stop at a red light; give way to buses;
  keep a safe distance; use the handbrake on a hill; check the tyre pressure; put petrol in a diesel; signal before turning;
  pack a spare charger; keep your passport on you; print your boarding pass; confirm the booking the day before;
  use a licensed taxi; tip the driver; book trains early; tell someone where you are hiking; swim alone; stay on the path;
  pay yourself first; put all your eggs in one basket; keep your receipts; sign a contract without reading it;
  use a credit card for cash; lend money to friends; get three quotes from builders; ask for a discount; avoid debt;
  share your PIN; write your password on a sticky note; open attachments from strangers; use public wifi for banking;
  reply to a scammer; give your bank details over the phone; use the same password twice; answer the door to strangers;
  say thank you to the waiter; apologise first after a row; go to bed angry; talk to strangers; be kind to animals;
  speak ill of the dead; call your mother; be on time; keep your promises; assume the worst of people; tell your partner the truth;
  start a fight you can't finish; make eye contact; offer your seat to the elderly; show up early to an interview;
  give chocolate to a dog; keep the dog on a lead; water plants in the morning; add mulch in spring; use peat-free compost;
  put a baby to sleep on its back; praise a puppy straight away; use a tripod at night; tune the guitar before playing;
  use the lift in a fire; assume a wire is live; point a gun at anyone; follow through on your swing; lead with a trump;
  season the soup at the end; add cream to a boiling sauce; use ripe bananas; put ketchup on a hot dog; add vanilla to the batter;
  include a return address on a parcel; add a buffer to the renovation budget; pad a box with bubble wrap; use two coats of varnish;
  number the boxes when moving house; add softener to towels; use a pencil for crosswords; use distilled water in the iron;
  quote a fixed price to a client; state your name when calling; list your latest job first on a CV; use a firm handshake;
  end up at the same pub; put my keys in the bowl; get the window seat; start my day with coffee; use the gym on Mondays myself;
  have time for lunch these days; keep my shoes by the door; say no to cake; take the bus to work; talk much at parties

instructions: >
  use type hints; write tests for new functions; add docstrings; use semicolons; use single quotes; add comments to the code;
  use async and await; include error handling; use strict mode; prefer composition over inheritance; use global variables;
  use snake case; wrap code in fences; show the full file; include the imports; use pytest; use yarn instead of npm;
  return valid JSON; use arrow functions; write SQL keywords in capitals; use tailwind for styling; add logging; use var;
  show a diff; run the linter before committing; use the latest stable version; remove existing comments; use recursion;
  push to the main branch; use const; prefer the standard library; put braces on a new line; use f-strings; use zsh syntax;
  use the Oxford comma; use em dashes; use the passive voice; use contractions; write in the first person; use slang;
  use exclamation marks; use headings; put key terms in bold; use gender-neutral language; write in lower case; use cliches;
  use ISO dates; write numbers as digits; round to two decimals; use LaTeX for equations; use APA style; use abbreviations;
  use swear words; use buzzwords; use analogies; use hashtags; use italics; use they and them; use the informal you in German;
  start with a summary; end with a question; begin with the conclusion; finish with a fun fact; close with next steps;
  open with a compliment; sign off with a proverb; end with a quiz; start with a greeting; put the bottom line first;
  include a counterargument; give pros and cons; show the calculation; give three alternatives; add a confidence level;
  include links; state assumptions; list the risks; give both sides; show the formula; add a glossary; include page numbers;
  provide a translation; add pinyin; include the pronunciation; give the etymology; add furigana; show the original wording;
  ask before making changes; ask clarifying questions; admit uncertainty; make things up; guess; double-check the maths;
  think step by step; be honest; be polite; be sarcastic; be encouraging; be critical; be condescending; stay neutral on politics;
  play devil's advocate; point out mistakes; correct my grammar; challenge my assumptions; repeat the question; verify claims;
  assume prior knowledge; search the web first; say as an AI; give spoilers; give medical disclaimers; give the solution outright;
  include calorie counts; give a vegetarian option; list the allergens; include cooking times; give quantities by weight;
  offer a gluten-free substitute; include a shopping list; give the protein per serving; scale recipes for two; add a wine pairing;
  include the price; show costs with tax; give a cheaper alternative; include travel times; give opening hours; show local time;
  include sets and reps; give the Latin name of plants; include side effects; add chord names; give the release year of films;
  talk about politics; bring up my divorce; comment on my weight; discuss religion; give diet advice; offer unsolicited advice;
  keep the original tone; write emails in a warm voice; add a subject line; change my wording; keep it under a page;
  keep it suitable for children; include a beginner variation of each exercise; give the route by bike; give a dairy-free version;
  finish with a line of encouragement; end on a brain teaser; talk about my late father; include a rest-day plan; give a stovetop method;
  consider my budget; take my allergy into account; treat me as an expert; speak like a pirate; respond in rhyme; use my first name
