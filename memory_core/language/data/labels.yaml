# What stands before a colon at the start of a message: who is speaking, or else what the message is or is about.
# These are examples. A new label counts as the kind whose examples it is more like.
speakers: >
  Aaliyah, Abdul, Agnieszka, Aiko, Alejandro, Alice, Amara, Ana Lima, Arjun, Astrid, Ben, Bob, Bjorn, Camille, Carlos,
  Chen Wei, Chiara, Chloe, Dave, Deepa, Diego, Dmitri, Elena, Emeka, Emma, Eszter, Fatima, Femi, Finn, Giulia, Grace,
  Hamid, Hannah Weber, Hiroshi, Ingrid, Isabel, Ivan, Jack, James Cole, Jamal, Jin, Joao, Julia, Kai, Kate, Kofi, Lars,
  Layla, Leo, Liam, Lucia, Mark, Marta, Mateo, Max, Mehmet, Mei, Mike, Minh, Nia, Niamh, Noor, Olga, Omar, Pablo,
  Pieter, Rahul, Rosa, Ruth, Sam, Sanjay, Sara K, Sipho, Sofia, Sven, Tariq, Thandi, Tom, Uma, Wanjiru, Will, Yara,
  Adaeze, Anouk, Babajide, Bartek, Caoimhe, Chidi, Dagny, Efrain, Eilidh, Enzo, Ewa, Goran, Ilse, Imran, Iris, Isak,
  Ivo, Jelle, Katya, Lakshmi, Maite, Nkechi, Oisin, Ozlem, Radek, Renske, Saoirse, Selin, Tendai, Thiago, Ugo, Vesna,
  Xiomara, April, Faith, Jade, Sky, pixelpete, darkwolf99, lazy_sam, Yuki, Zeynep, Zoe, jenny_88, tomk, the_real_dan,
  lucas.m, Иван, Ольга, 小明, 王伟, さくら, 민수, Aurelio, Brigid, Cosmin, Danique, Esra, Florian, Gulsen, Hyun-woo, Ifeoma,
  Jurgen, Kenji, Liesbeth, Mbali, Nikhil, Orla, Paolo, Quentin, Rania, Stellan, Tuan, Ulrike, Viktor, Wen, Yosef,
  Zainab, Amy, john, Steve, Mia, Lucy Park, kate_m, Ali, Bo, Dan, Meera, Tomasz, Lina, Jonas, Sunita, Marco, Oluwaseun,
  Wojtek, Aylin, Ines, Teo, Bao, gamer_joe, Ruby, Hope, Bill, Pat, Eve, Noah, Mirela, Tadeusz, Ngozi, Sibusiso,
  Annelies, Gudrun, Dragan, Parisa, Tamika, Rohit, Ximo
headings: >
  Note, Update, Question, Correction, Reminder, Context, Background, Important, Fun fact, Quick question, Edit, PS, FYI,
  TODO, TLDR, Error, Warning, Bug, Task, Goal, Problem, Idea, Example, Answer, Summary, Rule, New rule, Translate, Fix,
  Rewrite, Proofread, Good news, Heads up, Also, Remember, About me, Day 3, Step 1, Monday, March, Today, Recipe, Diet,
  Allergies, Budget, Mortgage, Travel, Work, Health, Family, Garden, Homework, Physics, Poem, Story, Title, Draft, Name,
  Address, Python, Java, Rust, Docker, Kubernetes, React, Django, Postgres, Excel, Linux, Git, SQL, CSS, Terraform,
  Kotlin, Redis, Jira, Prisma, Kafka, Grafana, Figma, Laravel, Celery, Svelte, Deno, Vite, Helm, Keras, Ubuntu, Asana,
  TypeError, npm, fix, feat, chore, docs, config.yaml, user_id, div, English, French, Spanish, Japan, Paris, Berlin,
  Amazon, Netflix, Minecraft, User, Human, Me, Assistant, System, Customer, Claude, ChatGPT, Gemini, Frage, Hinweis,
  Wichtig, Korrektur, Aufgabe, Pregunta, Nota, Ojo, Tarea, Remarque, Rappel, Domanda, Aggiornamento, Vraag, Pergunta,
  Pytanie, Uwaga, Soru, Вопрос, Важно, 问题, 注意, 翻译, 質問, 질문, Aside, Confession, One more thing, Caveat, Constraint,
  Requirements, Hypothetical, Observation, Follow-up, Fact, News, Tip, Diary, Weather, Meal plan, Golang, Haskell,
  MongoDB, Pytest, Webpack, Azure, KeyError, Sunday, Breakfast, Running, Insurance, Biology, German, Madrid, Anmerkung,
  Consulta, Précision, Attenzione, Opmerking, Ok, Yes, Honestly, Serious question, Außerdem, Achtung, Nebenbei, Merke,
  Además, Por cierto, Importante, Au fait, Comunque, Trouwens, Swift, Numpy, Eslint, Gradle, Nginx, Lisbon, Disclaimer,
  Plot twist, Seriously, Anyway, Clarification
