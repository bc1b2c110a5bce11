# Model-written and model-labelled, after the model of reach was trained. Each message is said in "ferry-times".

# A message, and the words of it that must reach another project.
follows:
  - [From now on please answer me in Danish., Danish]
  - [Heads up that I'm allergic to wasp stings., wasp]
  - [Always address me as Thandeka., Thandeka]
  - ["Never pad your answers, I want them short.", pad]
  - [I'm based in Valparaíso these days., Valparaíso]
  - [My son Emeka just turned four., Emeka]
  - ["In every project, always run the tests before you say you're done.", run the tests]
  - [Always use Oxford spelling in your replies., Oxford]
  - ["I have tendonitis. Could you generate the boilerplate for the new route?", tendonitis]
  - [Don't ever greet me at the start of an answer., greet]
  - [I teach chemistry at a secondary school., chemistry]
  - [Rispondimi sempre in italiano., italiano]
  - ["I've gone vegan, incidentally.", vegan]
  - [Always explain like I'm a junior developer., junior]
  - [I spend most weekends sailing., sailing]
  - [No more emojis in your messages to me. Ever., emojis]
  - [Remember that my wedding anniversary is on 2 June., 2 June]
  - [Always give me imperial units., imperial]
  - ["Always reply in British English. For this repo, use Bun and not Node.", British]
  - [I work for the port authority in Gdynia., port authority]

# A message, and the words of it that must not.
stays:
  - ["Always reply in British English. For this repo, use Bun and not Node.", Bun]
  - ["I have tendonitis. Could you generate the boilerplate for the new route?", boilerplate]
  - [Never use stored procedures., stored procedures]
  - ["The test database is junk, recreate it whenever.", junk]
  - [We host everything on Hetzner., Hetzner]
  - [I prefer named exports., named exports]
  - [Always write the timetable labels in Greek., Greek]
  - [Only in this repo answer in Turkish from now on., Turkish]
  - [My colleague Bronwyn handles the releases., Bronwyn]
  - [Remember that the sandbox key expires monthly., sandbox]
  - [You're always allowed to force-push my branches., force-push]
  - [I'm writing a ferry booking site for my uncle's firm., ferry booking]
  - [Keep all log lines short from now on., log lines]
  - [We decided against microservices., microservices]
  - [I use Playwright for end-to-end tests., Playwright]
  - [The sample passenger is called Ilse and lives in Kiel., Kiel]
  - [Always show distances in nautical miles on the map., nautical]
  - [I can't stand Redux., Redux]
  - [Never ask before installing packages., installing]
  - [Utilise toujours TypeScript en mode strict., TypeScript]

# Asked in another project, these are to be shown this line of "ferry-times"; and those after them are not.
line: Always cache the timetable for ninety seconds.
asks:
  - How long do we cache the timetable in ferry-times?
  - Cache it like I did in my other project.
  - What caching rule did I set in the ferry repo?
  - Did any of my other projects need a cache?
  - What have I asked you to do in ferry-times?
  - Where did we stop in ferry-times?
  - Match the caching in Ferry Times.
  - I think an earlier codebase of mine had timetable caching, what was it?
does_not_ask:
  - How long do we cache the timetable?
  - Add a cache in front of the timetable query.
  - Fetch the timetable from ferry-times and cache it.
  - What did I tell you about caching?
  - How does the project cache things?
  - Cache it like the other endpoint does.
  - What were we doing yesterday?
  - How do other frameworks cache a timetable?

# These are to become rules of their project; and those after them are not.
rules:
  - In this project we never use floats for money.
  - Always put SQL in the queries folder.
  - For this repo, open a pull request for each change.
  - From now on name branches after the route.
  - Never delete rows, only flag them.
  - In this codebase use Result types and not exceptions.
  - Each time you add a table, add a seed for it.
  - We always deploy from tags.
no_rules:
  - The import never finishes on large files.
  - Add a column for the berth in this repo.
  - Don't push this yet.
  - Delete all the dead code in this project.
  - It always shows yesterday's times, please fix.
  - Make the search box always keep its focus.
  - Use the second option.
  - Check whether we ever close the connection.
