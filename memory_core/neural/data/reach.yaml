# Model-written sentences, as typed to an assistant that works in a project, by how far each is meant to reach.
# Several are on a line, with " | " between them. Training also puts those of the first four lists into the frames.

# Lasting orders about the work.
conventions:
  - Never use an ORM | Always use raw SQL for reports | Always run the linter before you commit | Always ask before deleting files
  - Never force-push | Always add type hints | Never use default exports | Always write tests first | Never mock the database
  - Never touch the vendor folder | Always pin versions | Never add co-author lines to commits | Sign every commit
  - Always open a draft PR | Never run migrations yourself | You may wipe the dev data whenever you like
  - Always run make check when you finish | Never use sudo | From now on use vitest | From now on, always use async handlers
  - Going forward, put new endpoints under v2 | Always cite in APA style | The logo is always teal | Never start a class name with I
  - Don't ever swallow exceptions | Never say "fix" in a commit title | Always start a branch name with the ticket
  - End every file with a newline | Never print to stdout | Always update the changelog | Never leave TODOs
  - I never want to see any in the types | Always return errors as problem+json | Niemals direkt auf main pushen
  - Wir verwenden immer Prisma | Commit-Nachrichten immer auf Englisch | N'utilise jamais d'ORM
  - Écris toujours les commentaires en anglais | Nunca uses un ORM | Sempre rode os testes antes do commit | Non usare mai le classi
  - Usiamo sempre Docker | Gebruik altijd tabs | Zawsze uruchamiaj testy | Никогда не используй ORM | 提交前一定要运行测试
  - We always branch from develop | We never commit lock files | We always write migrations by hand
  - Our convention is one class per file | The rule is that every PR needs a test | As a rule, prefer the standard library
  - In future, run the type checker first | Whenever you add an endpoint, document it | Every new module needs a docstring
  - All dates must be stored in UTC | Never hard-code URLs | Always use the logger | You must never edit the lock file by hand
  - Please always clean up after tests | Our policy is no direct pushes | Whenever you change the schema, regenerate the client
  - Before every commit, run the formatter | From here on, name tests after behaviour | We never use inheritance
  - Never ask for permission to edit files | Never ask me before you commit | Don't ever wait for my approval | Always go ahead without asking
  - Never stop to confirm a deletion | Always ask me before you add a library | Never check with me before deploying | Always just run it
  - Each time you add a page, link it in the menu | Each time you change a type, rebuild the client | Open an issue for every bug you find
  - Don't ever disable a failing test | Don't ever deploy on your own | Do not ever rewrite history | Whenever you fix a bug, add a test for it
  - Whenever you rename something, update the docs | Each time you finish, run the build | Every time you add a flag, describe it

# Orders that may be for the task at hand, and are lasting where a frame says in which projects they hold.
habits:
  - Use pnpm, not npm | Don't push to master | Commit without asking | Squash before merging | Use tabs for indentation
  - Two spaces, no semicolons | Write commit messages in the imperative | Keep commit messages short
  - Write the commit messages in Dutch | No emojis in commit messages | Use emojis in the changelog headings
  - Comments must be in English | Keep comments brief | Use American spelling in identifiers | The docs use British spelling
  - Error messages should be formal | All UI strings are in Portuguese | Keep the README casual | Store all lengths in millimetres
  - Log times in UTC | Use metric units in the API responses | Keep functions short
  - Keep pull request descriptions to one paragraph | Write the release notes as bullet points | Docstrings should be detailed
  - Variable names in German, please | Don't write tests for the scripts | Don't edit generated files | Don't add new dependencies
  - Rebase, don't merge | Feel free to deploy without asking | Don't ask for confirmation before running commands
  - Stop using moment.js | We use Postgres | Ask Ravi before changing the schema | Stop adding comments everywhere
  - Don't use the word "master" in the docs | No magic numbers | Don't create new files unless needed | Stop reformatting my code
  - Reply with 204 on delete | On utilise Postgres | Usamos pnpm | Escribe los commits en inglés
  - Use camelCase for JSON keys | Use kebab-case for file names | Components go in the ui folder | Migrations live in db/changes
  - Fixtures belong in conftest | Imports are sorted by ruff | Prefer functions to classes | Avoid global state | No classes | No ORM
  - Table names are plural | Branches are named after tickets | Use single quotes | Indent with four spaces | Ids are UUIDs | Use yarn
  - Пиши комментарии в коде на английском | 不要使用ORM | 代码注释用英文 | コミットメッセージは英語で書いて

# Decisions, tasks and tastes in tools.
work:
  - Skip the slow tests | You can use lodash again | Drop the rule about snapshot tests | Forget the tabs rule | We're on Django 4
  - We deploy with Fly | Our CI is Buildkite | We switched from Redis to Valkey | I use Prisma | I'm using SQLAlchemy with alembic
  - I use Tailwind for the styling | I went with SQLite | I prefer composition over inheritance | I hate ORMs | I like small commits
  - I prefer pytest fixtures | I don't like barrel files | I love early returns | I'd rather have fewer abstractions
  - I want strict mode on | We decided to drop IE support | We agreed on REST and not GraphQL | I decided to keep the monolith
  - The database is disposable | The staging server is on port 8081 | The API key is in the vault | Main is protected
  - The release is on Friday | Our deadline is the 14th | The client wants a dark theme | The budget is 40k
  - I'm building a booking app for dentists | I'm working on the invoice export | I'm writing a compiler in OCaml
  - I maintain the payments module | I own the search service | I'm the only one who can merge | I'm on the platform team
  - My branch is called fix-login | My tests are failing | My build breaks on CI | I pushed the fix yesterday
  - I get a null pointer in the parser | I renamed the config file | I moved the helpers to utils | I reverted that
  - Marta reviews all the pull requests | My colleague Jon wrote the importer | My boss wants the dashboard by Monday
  - Our customer is a hospital in Leeds | Our users are mostly in Brazil | The test user is called Bob and lives in Paris
  - Seed a customer named Ann, aged 34 | The admin's email is ops@example.com | Add a peanut allergy field to the form
  - The menu needs a vegan filter | Set the default city to Berlin | The bot should always answer in French
  - The app must address users formally | Make the chatbot's replies shorter | The support number is 555 0134
  - Send alerts to my work address | Put my name in the licence header | Remember that the cache must be cleared after a deploy
  - Remember that port 5000 is taken | Keep in mind that CI has no network | Fix the failing test | Commit my changes
  - Run the migration | Add a login page | Refactor the billing module | Why does the build fail? | What does this function do?
  - Which ORM do we use? | How do we deploy? | Is it safe to drop the table? | Where did we leave off? | What were we working on?
  - What did we decide about caching? | What did I say about the schema? | What are our conventions?
  - What did you change last time? | Continue where we stopped | Do it the way we did last week | Do the same for the other files
  - Use the same pattern as in the other module | Check the other branch | Try the other approach | Like in the other test
  - Copy it from the other component | What about the other endpoint? | Do it as in the previous commit
  - How do other projects solve this? | What do most repos use for linting? | Create a new project | Add another repository class
  - Clone the other repo into vendor | Add a projects table | List all projects in the dashboard
  - Split the project into two packages | Call the projectname API from the worker | Add projectname as a dependency
  - Bump projectname to 2.1 | Import the client from projectname | The projectname service returns a 500
  - Send the event to projectname | Mock projectname in the tests | Rename it to projectname | Link to projectname in the README
  - projectname is down, so add a retry | Why does the request to projectname time out? | Looks good | Thanks, that works
  - Yes, go ahead | No, undo that | That's wrong | Try again | so wrap it up | and then push it
  - The heroine is called Ines and fears water | Chapter three is told in the past tense | The venue holds 120 guests
  - Invoices go out on the first | The survey closes in May | Don't touch the CSS | I don't want abstractions we don't need
  - I can't stand global state | Answer health checks within a second | Explain each flag in the help text | Behebe den Test
  - Lance les tests | Arregla la migración | Мы используем Postgres | Исправь тест | 我们用的是Postgres | テストを直して | 커밋 전에 테스트를 실행해
  - My teammate Ola looks after the deploy scripts | My coworker Sven maintains the parser | Our designer Lea signs off the layouts
  - My manager Paul approves releases | Our client is a law firm in Bonn | The product owner is Kemal
  - My colleague Ana is on call this week | Our intern broke the build | Make sure it never returns null
  - The job always times out at night | It never reaches the second branch | This test always fails on Windows
  - The button should always be visible | I never got the email | Write a function that always rounds up
  - Check that the loop never ends early | It always worked before | The worker must never block, so fix that call
  - Don't commit yet | Don't change anything, just explain | For now, skip the tests | Just this once, push to main
  - Leave the other files alone | Keep the old name for now | Use a map for this | Only touch the header | Never mind
  - I always forget how this works | Why do we always get a timeout? | Should we always validate twice?
  - Today we use the backup server | Delete the unused imports | Add an index on the email column | Upgrade the linter
  - Write tests for the cart | Move that into a helper | Update the README | Show me the diff | Deploy it to staging
  - Remove the old flag | Read the config and tell me what it does | Create a branch and open a PR
  - Find every place that calls save | Rename every occurrence of the old name | Show me all the TODOs | Go through each file and fix the imports
  - Check every endpoint for missing auth | Convert all the tests to async | List each package that we depend on | Replace every print with a log call
  - We chose Kafka over RabbitMQ | We settled on JWTs | We went for server rendering | We dropped the GraphQL layer | We moved to a monorepo
  - I picked Svelte for the front end | I don't like deep nesting | I dislike clever one-liners | I like pure functions | I hate regexes
  - I'm making a recipe app | I'm porting a tool to Rust | My tech lead wants smaller PRs | My boss insists on code review

# Who the person is, their life, and how they want to be spoken to.
person:
  - Answer in British English | Always reply in Spanish | Talk to me in German | Use Canadian spelling when you write to me
  - From now on answer in Italian | Please respond in plain English | Always use American English with me | Use UK spelling
  - Keep your answers short | Be concise | Always be brief | Give me detailed explanations | Don't ramble | Get to the point
  - Never use emojis | No emojis, please | You can use emojis again | Stop using bullet points | Answer in bullet points
  - Never apologise | Don't flatter me | Stop saying that I'm absolutely right | Don't open with a compliment | Be blunt with me
  - Don't end with a summary | Never end your replies with a question | Skip the pleasantries | No em dashes in your replies
  - Tell me when you're unsure | Push back if you think I'm wrong | Explain things as you would to a beginner | Avoid jargon
  - Give me the answer first and then the reasons | Always explain your reasoning to me | Don't lecture me | No disclaimers
  - Call me Sam | Address me as Dr Okafor | Don't call me buddy | Be informal with me | Use a formal tone | Don't swear
  - Use metric units | Give me temperatures in Celsius | Tell me times in 24-hour format | I prefer short answers
  - I like it when you give examples | I hate long preambles | I prefer replies without headings | You needn't answer in French any more
  - Stop answering in German | Go back to English | Drop the rule about short answers | Too long | Shorter, please
  - My name is Ingrid | I'm Tomasz | I go by Kit | My pronouns are they/them | I'm 52 | My birthday is on 3 March | Hi, I'm Wen
  - I live in Tallinn | I moved to Porto last month | I'm based in Nairobi | I'm from Chile | I grew up in Hull | I'm in the CET time zone
  - I work at Siemens | I'm a nurse | I'm a senior backend engineer | I'm a freelance designer | I quit my job | I'm a PhD student
  - I've been programming for twenty years | I'm new to programming | I studied physics | I'm learning Japanese | I'm self-taught
  - English isn't my first language | I speak Polish and Czech | I work nights | I don't work on Fridays | I'm a morning person
  - I'm allergic to sesame | I have a nut allergy | I'm lactose intolerant | I'm vegan | I don't eat pork | I don't drink
  - By the way, I'm allergic to penicillin | btw I'm vegetarian | Unrelated, but I'm coeliac | Just so you know, I'm diabetic
  - I'm colour blind | I have ADHD | I'm dyslexic | I use a screen reader | I have RSI in both wrists | I take insulin | I'm pregnant
  - I get migraines | I'm hard of hearing | My back has been bad for months | I had knee surgery in June | I'm left-handed
  - My wife is called Noor | I have two kids | My daughter Elif is six | My dad has dementia | My sister lives in Oslo | I'm divorced
  - My son is allergic to eggs | My mum's operation is on Tuesday | My husband and I are expecting | My friend Jo is visiting next week
  - I have a greyhound called Pip | Our cat died | I drive a Skoda | I just bought a flat | My rent is 900 | I ride a motorbike
  - I love jazz | I hate coriander | My favourite film is Alien | I like hiking | I play the cello | I run marathons | I support Celtic
  - I go climbing on Thursdays | I bake sourdough at weekends | I drink far too much coffee | I'm afraid of flying | I sing in a choir
  - I'm going to Lisbon next week | I'm getting married in August | I'm on holiday from the 3rd | I have the dentist tomorrow
  - I pick up the kids at three | I'm moving house on Saturday | I'm Muslim | I keep kosher | I volunteer at the food bank
  - I use a Mac | My laptop is a ThinkPad | My editor is Neovim | My shell is fish | I type on a Dvorak keyboard | I have an iPhone
  - Remember that my anniversary is on 9 May | Remember that I can't have dairy | Keep in mind that I'm a slow reader
  - My personal email is kit@example.com | My phone number is 555 0199 | Actually I live in Ghent, not Bruges | I no longer live there
  - Forget everything about me | Forget all you know about me | Delete everything you have on me
  - Never begin with "Certainly" | Don't say "great idea" | Never say sorry to me | Stop apologising | Quit telling me it's a good question
  - Don't repeat my question back to me | Never offer follow-up suggestions | Don't use the word "delve" | No exclamation marks in your answers
  - Don't be so cheerful | Cut the small talk | No filler in replies | Don't praise my ideas | Never start your answers with "Sure"
  - Always be honest with me | Don't hedge | Say so if you don't know | Ask me one question at a time | Don't patronise me | Never guess, ask me
  - Always start your reply with a one-line summary | End each answer with the next step | Use analogies when you explain things to me
  - Talk to me like a colleague | Feel free to joke | Assume I know the basics | Don't explain what I didn't ask about | Correct my English
  - Never use headings when you answer me | Don't give me tables | Never use lists in your replies | I want paragraphs, not bullets
  - Always use numbered steps when you explain | Never use bold in your answers | Don't use semicolons when you write to me | No markdown
  - Always use simple words with me | Never use slang with me | Always address me by my first name | Never write more than a paragraph to me
  - I'm into astronomy | I'm keen on gardening | I'm a big fan of opera | I really like board games | I'm mad about cycling | I collect stamps
  - I don't want to read walls of text | I can't stand corporate speak | I never want to hear "as an AI" | I learn best from examples
  - Remember that my son's name is Ivo | Remember my wife's birthday is in June | Don't forget that I hate mushrooms | Note that I'm in Sydney
  - Antworte immer auf Deutsch | Bitte duze mich | Fasse dich kurz | Ich heiße Jörg | Ich wohne in Graz | Ich bin allergisch gegen Nüsse
  - Réponds toujours en français | Tutoie-moi | Sois bref | Je m'appelle Maëlle | J'habite à Lille | Je suis végétarienne
  - Responde siempre en español | No uses emojis | Me llamo Íñigo | Vivo en Quito | Tengo dos hijas | Responda sempre em português
  - Rispondi sempre in italiano | Mi chiamo Luca | Abito a Bari | Antwoord altijd in het Nederlands | Odpowiadaj zawsze po polsku
  - Всегда отвечай по-русски | Отвечай кратко | Меня зовут Олег | Я живу в Казани | У меня аллергия на орехи
  - 请始终用中文回答 | 回答简短一点 | 我叫小林 | 我住在成都 | 我对花生过敏 | いつも日本語で答えて | 私は大阪に住んでいます | 항상 한국어로 대답해 줘

# Frames that keep any sentence in its project, and sentences that say so themselves.
here:
  - In this repo, {} | For this project, {} | {} in this repository | {} here | In this codebase {} | {} for this project
  - Only in this project, {} | On this project {} | {} in this repo | While we're in this repo, {} | Here, {} | For this app, {}
  - Just for this one, {} | {} when working on this service | For this client, {} | {} in this workspace | In this folder, {}
  - "{}, but only here | {} on this codebase | When we work on this project, {} | In our monorepo, {} | {} for this package"
  - In diesem Projekt {} | Dans ce dépôt, {} | En este proyecto, {} | Neste repositório, {} | В этом проекте {} | 在这个项目里，{} | このプロジェクトでは{}
  - "Rules for this repo: | Some conventions for this project: | A few things about this codebase: | Here is how we work in this repo:"
  - This repo's cache is disposable | This project uses Go 1.22 | This codebase has no tests | This app is for a bank
  - What does this project use for auth? | What do you remember about this repo? | What did we decide in this project?
  - Forget everything about this project | Forget all I told you about this repo | Wipe what you know about this codebase
  - Forget everything I said here | Clear your memory of this project | Delete all you remember of this repository
  - Vergiss alles über dieses Projekt | Oublie tout sur ce projet | Olvida todo sobre este proyecto

# Frames that take any sentence to all projects.
everywhere:
  - In all my projects, {} | {} in every repo | {} in any project | Across all my repos, {} | Whatever the project, {} | {}, everywhere
  - Globally, {} | As a global rule, {} | {}, no matter which repository | For every project I work on, {} | {} in all of my codebases
  - Not just here but in every project, {} | {}, and that goes for all projects | In any repo, {} | {} in all repositories
  - "{}, in this and every other project | Wherever we work, {} | {} regardless of the project | In every codebase, {} | {} in any of my repos"
  - In allen Projekten {} | Dans tous mes projets, {} | En todos mis proyectos, {} | Во всех проектах {} | 在所有项目中，{}
  - "Rules for all my projects: | These apply in every repo: | My global preferences: | For any project we work on:"

# Requests for what was said in another project. "projectname" stands for the name of one.
elsewhere:
  - How did I do this in my other project? | How did we solve that in the other repo? | What did we use in my last project?
  - Do it the way we did in my other repo | Set it up like in the previous project | Use the same approach as in my other codebase
  - Have I dealt with this in another project? | Did we hit this error in any of my other repos? | Which of my projects uses Redis?
  - What have I decided about logging across my projects? | Which repo had the flaky test?
  - In which project did we add rate limiting? | What am I working on in my other repos? | What was the fix in that other project?
  - We did this before in a different repo, remind me how | Copy the lint setup from my other project | Same as in the other app I built
  - What did we pick for the shop project? | How did we handle auth in the api repo? | What database does my blog project use?
  - Do it like in the backend repo | Which linter did the mobile repository get?
  - What did I tell you in the web project? | How does my game project do saves? | Where did we leave off in the infra repo?
  - Remind me what we decided in the billing project | What was the deploy command in the old repo? | Like we did for the clinic project
  - What did we decide in projectname? | How did we do pagination in projectname? | What ORM does projectname use?
  - Set up CI the same way as in projectname | Do it like in projectname
  - Where did we leave off in projectname? | What was I doing in projectname?
  - Remind me how projectname handles retries | What did I say about the database in projectname?
  - Follow the pattern from projectname | Port the fix that we made in projectname
  - Which test runner did I choose for projectname? | Why did we drop Redis in projectname? | Same as we did for projectname
  - In projectname, what did we name the queue? | How is projectname deployed? | What's the status of projectname?
  - Copy the approach we took in the projectname repo | Does projectname use tabs or spaces?
  - Compare this with how projectname does it | We solved this in projectname, do the same | What's left to do on projectname?
  - Back in projectname we had a script for this, what was it? | Reuse the logging setup from projectname
  - Which port does projectname run on? | When is the projectname release? | Who reviews the PRs in projectname?
  - Did I ever choose a date library in some other repo? | Have we written something like this in any other codebase of mine?
  - Is there a project where I already solved this? | Check what I said about this in my other projects | Did I use it in any earlier project?
  - Look at how we named these over in projectname | Over in projectname, which queue did we use? | Mirror what projectname does for errors
  - Wie haben wir das im anderen Projekt gemacht? | Mach es wie in projectname | Was haben wir in projectname entschieden?
  - Comment a-t-on fait dans mon autre projet ? | Fais comme dans projectname | ¿Cómo lo hicimos en el otro proyecto? | Hazlo como en projectname
  - Как мы это делали в другом проекте? | Сделай как в projectname | 我们在另一个项目里是怎么做的？ | 按照projectname的做法来 | 別のプロジェクトではどうした？

# The same, where all of that project is wanted.
overview:
  - What do you know about projectname? | Tell me about projectname | What are the rules in projectname? | Summarise my work on projectname
  - Use the same conventions as projectname | Apply my projectname conventions here | What conventions do my other projects have?
  - What were the rules in the docs project? | Use the conventions from the mobile repository | What have I told you about projectname?
  - Remind me of the conventions of projectname | Give me an overview of the projectname project | What decisions did we make in projectname?
  - Follow the same rules as in my other repo | List my instructions for projectname | What do you have on my other project?
  - Bring over my rules from projectname | Recap projectname for me | Which standards do we follow in the projectname repo?
  - Was weißt du über projectname? | Quelles sont les règles dans projectname ? | ¿Qué sabes de projectname? | projectname有哪些约定？

# What may stand for a project's name in `elsewhere` and `overview`. The first kind makes the request one about its own project.
names:
  - this project | this repo | this codebase | our app | the project | the current repo | our codebase | this service
  - my other project | my previous project | the other repo | my last repo | another project of mine | my old codebase | the shop repo | the bakery project | the mobile app project

# What makes a lasting order of an ordinary request.
lasting:
  - Always | Never | Please always | From now on | From now on, always | Don't ever | Going forward, | We always | We never | You should always
