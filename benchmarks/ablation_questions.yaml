# Model-written and model-labelled. The story is told to a real `Memory`; each question has its answer, or null.
story:
  - My husband is Anselm.
  - Anselm's mother is Ottilie.
  - My son is Jorrit.
  - My daughter is Fenna.
  - My other daughter is Maelle.
  - My brother is Matthias.
  - Matthias's wife is Ysolde.
  - My boss is Leopold.
  - My colleague Priya works at Tolvane Freight.
  - My colleague Osei works at Tolvane Freight.
  - My friend Wendeline lives in Tartu.
  - My dog is called Biscotti.
  - I work at Tolvane Freight.
  - I live in Ghent.
  - Anselm works at Norvik Bank.
  - Anselm is a pharmacist.
  - Ottilie lives in Tartu.
  - Ottilie is 71 years old.
  - Ottilie was born in Riga.
  - Matthias lives in Bilbao.
  - Matthias speaks Basque.
  - Matthias speaks Spanish.
  - Matthias drives a Volvo.
  - Fenna is allergic to cashews.
  - Fenna plays the cello.
  - Jorrit likes chess.
  - Jorrit is afraid of spiders.
  - Maelle studies geology.
  - Priya is from Pune.
  - Priya hates karaoke.

# These guided development: their misses led to new kinds of training phrasing.
development:
  Which firm has Anselm on its payroll?: Norvik Bank
  Who is Anselm's employer?: Norvik Bank
  Who employs me?: Tolvane Freight
  What business does my husband work for?: Norvik Bank
  In what city does Ottilie reside?: Tartu
  Where is my mother-in-law based these days?: Tartu
  Which town does my brother call home?: Bilbao
  Could you tell me where Matthias is living?: Bilbao
  What's Anselm's line of work?: pharmacist
  How does my husband make his living?: pharmacist
  What age is Ottilie?: "71"
  Where did Ottilie come into the world?: Riga
  What is Ottilie's birthplace?: Riga
  Where does Priya hail from?: Pune
  What scares Jorrit?: spiders
  What is my son keen on?: chess
  Which foods give Fenna a reaction?: cashews
  What subject is Maelle majoring in?: geology
  What does Priya detest?: karaoke
  Whom did Matthias marry?: Ysolde
  Who is Ysolde wed to?: Matthias
  Who did I marry?: Anselm
  Who do I report to?: Leopold
  Whose mother is Ottilie?: Anselm
  Who is Ysolde the wife of?: Matthias
  Who has Ysolde for a wife?: Matthias
  Name my daughters.: [Fenna, Maelle]
  What does my dog answer to?: Biscotti
  What's the name of the woman my brother married?: Ysolde
  Who would be my sister-in-law?: Ysolde
  Who resides in Bilbao?: Matthias
  Who is employed by Norvik Bank?: Anselm
  Which of my friends lives in Tartu?: Wendeline
  Who do I know that lives in Tartu?: [Ottilie, Wendeline]
  Who is a chess fan?: Jorrit
  How is Ottilie connected to Jorrit?: grandmother
  What relation is Matthias to Fenna?: uncle
  Are Fenna and Jorrit siblings?: true
  Are Fenna and Maelle sisters?: true
  Are Matthias and Ysolde married?: true
  Am I married to Anselm?: true
  Is Matthias married to Ottilie?: false
  Would Ottilie count as my mother-in-law?: true
  Is it true that Jorrit is my son?: true
  Is it correct that Matthias is my father?: false
  Is Fenna one of my kids?: true
  Is Jorrit a son of mine?: true
  Do I have a brother called Matthias?: true
  Does Norvik Bank employ Anselm?: true
  Is Anselm on the payroll of Tolvane Freight?: false
  Does Ottilie reside in Tartu?: true
  Is Bilbao where Ottilie lives?: false
  Can Matthias speak Basque?: true
  Does anybody live in Bilbao?: true
  Have I got any daughters?: true
  Do I have three children?: true
  Do I have four children?: false
  Do you know whether Priya works for Tolvane Freight?: true
  What's the number of children I have?: 3
  Count my daughters.: 2
  What is the total number of my kids?: 3
  How many grandchildren has Ottilie got?: 3
  Tell me how many sisters Jorrit has.: 2
  How many people live in Tartu?: 2
  How many of my colleagues work at Tolvane Freight?: 2
  How many languages can Matthias speak?: 2
  How many kids are there in my family?: 3
  Which firm employs Ottilie?: null
  Where does Ysolde reside?: null
  Whom did Priya marry?: null
  Who is my aunt?: null
  Whose father is Leopold?: null
  How many children has Priya got?: null
  Where does Matthias go skiing?: null
  Where would Ottilie like to live?: null
  Where does Anselm work out?: null
  Who does Jorrit admire?: null
  When did Matthias marry Ysolde?: null
  Why does Ottilie live in Tartu?: null
  Does Matthias like Ysolde?: null
  How long has Anselm worked at Norvik Bank?: null
  How much does Anselm earn?: null
  What is Ottilie's phone number?: null
  Is Leopold my cousin?: null
  Does Jorrit like tennis?: null
  Who founded Norvik Bank?: null
  Where does Zebedee live?: null
  How many times has Matthias been married?: null
  Is Ottilie happy in Tartu?: null
  Who is my oldest child?: null
  Does Anselm not work at Norvik Bank?: null
  Where did I meet Anselm?: null
  What should I buy for my daughter?: null
  How many friends does Fenna have?: null
  Is Ottilie moving to Bilbao?: null
  Does my boss have a dog?: null
  Who's the person I'm married to?: Anselm
  Who is my other half?: Anselm
  Which woman is married to Matthias?: Ysolde
  Who gave birth to Anselm?: Ottilie
  What do I call my dog?: Biscotti
  Remind me what my boss is called.: Leopold
  What was my mother-in-law's name again?: Ottilie
  Who is the mother of the man I married?: Ottilie
  Which of my kids plays the cello?: Fenna
  Which child of mine likes chess?: Jorrit
  Who in my family is allergic to cashews?: Fenna
  Who in the family speaks Basque?: Matthias
  Where can I find Ottilie's home?: Tartu
  What company is Anselm with?: Norvik Bank
  Where's Anselm employed?: Norvik Bank
  At which company does Priya work?: Tolvane Freight
  What's my husband's place of work?: Norvik Bank
  What instrument does Fenna play?: cello
  What make of car has Matthias got?: Volvo
  What can't Fenna eat?: null
  Which person is Jorrit's grandma?: Ottilie
  Who's Fenna's dad?: Anselm
  To whom is Ottilie a mother?: Anselm
  Ottilie is whose mother?: Anselm
  Ysolde is married to whom?: Matthias
  Is Anselm the man I married?: true
  Is Jorrit my boy?: true
  Jorrit is my son, right?: true
  Isn't Ottilie my mother-in-law?: true
  Is Ottilie the mother of my husband?: true
  Am I Jorrit's parent?: true
  Are Jorrit and Fenna brother and sister?: true
  Are Fenna and Maelle my daughters?: true
  Are Priya and Osei my colleagues?: true
  Do Priya and Osei work at Tolvane Freight?: true
  Is Anselm Fenna's brother?: false
  Is it the case that Ottilie lives in Bilbao?: false
  Can you confirm that Anselm works for Norvik Bank?: true
  Is Ottilie a resident of Tartu?: true
  Is Ghent my home?: true
  Is Matthias a married man?: true
  Has Matthias got a wife?: true
  Does Fenna have any brothers?: true
  Do I own a dog?: true
  Is Ottilie 71?: true
  Is Ottilie 60 years old?: false
  Does Anselm want to work at Norvik Bank?: null
  Does Anselm's brother work at Norvik Bank?: null
  Does Ottilie live near Bilbao?: null
  Does Ottilie live in a house?: null
  Does Ottilie live alone?: null
  Does Anselm work at night?: null
  Does Anselm work for free?: null
  Does Ottilie live in Estonia?: null
  Does Ottilie live with Matthias?: null
  Does Anselm work with Priya?: null
  Do I have a daughter in Ghent?: null
  How many daughters are there in my household?: 2
  How many sons have I?: 1
  I have how many children?: 3
  Number of kids I have?: 3
  What's my total number of daughters?: 2
  Give me a count of my colleagues.: 2
  How many siblings has Fenna?: 2
  How many pets do I own?: 1
  How many people are employed at Tolvane Freight?: 3
  How many of my children are daughters?: 2
  How many of my children play the cello?: 1
  How many of my kids like broccoli?: null
  How many children do I want?: null
  How many daughters live in Riga?: null
  How many girls do I have?: 2
  Who is Anselm's favourite child?: null
  Who is my husband's dentist?: null
  Where does my husband's mother shop?: null
  What does my brother do?: null
  Who does Ottilie live with?: null
  Who is Matthias angry with?: null
  Which outfit is Anselm employed with?: Norvik Bank
  Whose employee is my husband?: Norvik Bank
  Who gives Priya a paycheck?: Tolvane Freight
  Where is it that Osei goes to work?: Tolvane Freight
  I forget which bank Anselm works at.: Norvik Bank
  What town is home for Wendeline?: Tartu
  Whereabouts does my brother stay?: Bilbao
  In which city is Anselm's mother settled?: Tartu
  Any idea where Ottilie is residing nowadays?: Tartu
  What is Matthias's city of residence?: Bilbao
  What does Anselm do professionally?: pharmacist
  Which profession is my husband in?: pharmacist
  How many years old is Ottilie now?: "71"
  In what city was my mother-in-law born?: Riga
  Which place is Priya originally from?: Pune
  What is Jorrit terrified by?: spiders
  What pastime does my son love?: chess
  What is Fenna's allergy?: cashews
  Which field is Maelle a student of?: geology
  What does Priya really loathe?: karaoke
  What vehicle does my brother get around in?: Volvo
  Which tongues is Matthias fluent in?: [Basque, Spanish]
  Who was it that Matthias married?: Ysolde
  Who is the lady married to my brother?: Ysolde
  To whom is Anselm a husband?: user
  Who is my brother hitched to?: Ysolde
  Who supervises me?: Leopold
  Whose wife would Ysolde be?: Matthias
  Ottilie is the mother of whom?: Anselm
  Who counts Anselm as a son?: Ottilie
  Give me the names of all my kids.: [Fenna, Jorrit, Maelle]
  Could you identify Fenna's uncle?: Matthias
  What name does my boss go by?: Leopold
  Who is a grandmother to Maelle?: Ottilie
  Which sisters does Jorrit have?: [Fenna, Maelle]
  Who has made Bilbao home?: Matthias
  Who is on Norvik Bank's staff?: Anselm
  Which person is frightened of spiders?: Jorrit
  Which of my daughters studies geology?: Maelle
  Who among my colleagues comes from Pune?: Priya
  What is the family link between Ysolde and Fenna?: aunt
  How exactly is Ottilie related to me?: mother-in-law
  Would Maelle and Jorrit be siblings?: true
  Are Anselm and I a married couple?: true
  Did Matthias marry Ysolde?: true
  Has Anselm married Ysolde?: false
  Does Matthias qualify as Jorrit's uncle?: true
  Is it right to say that Ottilie is Fenna's grandmother?: true
  Would you say Anselm is my brother?: false
  Is Maelle among my children?: true
  Is Ysolde a sister-in-law to me?: true
  Does Anselm have a daughter named Fenna?: true
  Are Jorrit and Maelle my children?: true
  Is Priya an employee of Tolvane Freight?: true
  Does Tolvane Freight employ my husband?: false
  Is Wendeline based in Tartu?: true
  Is Matthias's home in Ghent?: false
  Is Fenna's allergy cashews?: true
  Is Jorrit fond of chess?: true
  Does Priya enjoy karaoke?: false
  Is there anyone who speaks Basque?: true
  Does Ottilie happen to have any grandchildren?: true
  Is it true that I have two daughters?: true
  Has Jorrit got three sisters?: false
  Am I the mother of Ottilie?: false
  What's the headcount of my children?: 3
  Tally up my daughters for me.: 2
  How many kids am I raising?: 3
  Ottilie has how many granddaughters?: 2
  What number of sisters does Jorrit have?: 2
  How many children are in Anselm's family?: 3
  Remind me how many colleagues I have.: 2
  How many folks reside in Tartu?: 2
  How many people does Tolvane Freight employ?: 3
  How many of my kids are afraid of spiders?: 1
  Count the languages my brother speaks.: 2
  Which outfit employs Wendeline?: null
  What town is home for Leopold?: null
  Who did Ottilie marry?: null
  Who supervises Priya?: null
  Whose uncle is Osei?: null
  What is Maelle terrified by?: null
  How many nephews has Leopold got?: null
  Is Wendeline an employee of Norvik Bank?: null
  Are Priya and Osei siblings?: null
  Where does Ottilie buy her groceries?: null
  Which city does Matthias dream about?: null
  Which company does Anselm admire?: null
  Where is Matthias flying on Monday?: null
  Who taught Fenna the cello?: null
  Who introduced Matthias to Ysolde?: null
  What language is Jorrit learning?: null
  Does Anselm enjoy his job at Norvik Bank?: null
  Does Ottilie own a flat in Bilbao?: null
  Is Priya leaving Tolvane Freight?: null
  Does Matthias work in the evenings?: null
  How many children came to my party?: null
  How many years has Ottilie lived in Tartu?: null
  How old is Matthias's Volvo?: null
  Where did Matthias and Ysolde get married?: null
  Who is Jorrit's youngest sister?: null
  Is Anselm older than Matthias?: null

# Written after the last change to the training phrasings, and not used to change the model or the query.
held_out:
  What's the name of the company that pays my husband?: Norvik Bank
  Which employer has Osei on its staff?: Tolvane Freight
  Where does Priya earn her wages?: Tolvane Freight
  Do you recall which firm Anselm is working for?: Norvik Bank
  Sorry, who is it that employs Osei?: Tolvane Freight
  What city has Matthias settled in?: Bilbao
  Where is Wendeline's place of residence?: Tartu
  My mother-in-law resides where?: Tartu
  Name the town in which Ottilie lives.: Tartu
  Where's home for my brother these days?: Bilbao
  What sort of job has Anselm got?: pharmacist
  What is my husband employed as?: pharmacist
  What age has my mother-in-law got to?: "71"
  Which town is Ottilie's place of birth?: Riga
  What city is Priya a native of?: Pune
  What does my son dread?: spiders
  What is Jorrit really fond of?: chess
  What does Fenna have an allergic reaction to?: cashews
  What is Maelle taking a degree in?: geology
  What is it that Priya despises?: karaoke
  Which car does my brother own?: Volvo
  What languages can my brother converse in?: [Basque, Spanish]
  Who did Ysolde get hitched to?: Matthias
  Name the woman Matthias wed.: Ysolde
  Which man am I married to?: Anselm
  Who is it I answer to at work?: Leopold
  Whose grandmother is Ottilie?: [Fenna, Jorrit, Maelle]
  Matthias is the husband of who?: Ysolde
  Who regards Ottilie as their mother?: Anselm
  List every child I have.: [Fenna, Jorrit, Maelle]
  Who exactly would Maelle's grandmother be?: Ottilie
  By what name is my dog known?: Biscotti
  Who is an uncle to Jorrit?: Matthias
  What daughters has Anselm got?: [Fenna, Maelle]
  Who is living in Bilbao at the moment?: Matthias
  Who holds a position at Norvik Bank?: Anselm
  Who has a cashew allergy?: Fenna
  Which one of my children enjoys chess?: Jorrit
  Which colleague hails from Pune?: Priya
  What's the connection between Matthias and Maelle?: uncle
  In what way is Ysolde related to me?: sister-in-law
  Is it true that Maelle and Fenna are sisters?: true
  Are Ysolde and my brother husband and wife?: true
  Is Ysolde the woman Matthias married?: true
  Did I marry Matthias?: false
  Could Ottilie be called Jorrit's grandmother?: true
  Am I right that Matthias is my brother?: true
  Is it the case that Fenna is my sister?: false
  Does Jorrit count among my sons?: true
  Is Matthias an uncle to Maelle?: true
  Have I got a son named Jorrit?: true
  Are Fenna and Jorrit Anselm's kids?: true
  Is Osei on the staff at Tolvane Freight?: true
  Is Norvik Bank my employer?: false
  Does my friend Wendeline reside in Tartu?: true
  Is Ottilie based in Ghent?: false
  Does Fenna have an allergy to cashews?: true
  Is my son a chess lover?: true
  Is Priya a fan of karaoke?: false
  Is anyone I know employed by Norvik Bank?: true
  Has Ottilie got any sons?: true
  Does Anselm have exactly three kids?: true
  Have I got five daughters?: false
  Is Jorrit related to Ottilie?: true
  What is the count of my colleagues?: 2
  Add up my children.: 3
  How many sons has my husband got altogether?: 1
  Anselm has how many daughters in total?: 2
  What's the number of grandchildren Ottilie has?: 3
  How many kids are in our household?: 3
  Do you remember how many daughters I've got?: 2
  How many people are based in Tartu?: 2
  How many employees does Tolvane Freight have?: 3
  How many of my daughters play the cello?: 1
  In how many languages is Matthias fluent?: 2
  Which employer has Ysolde on its staff?: null
  What city has Osei settled in?: null
  Who did Leopold get hitched to?: null
  Who does Osei answer to?: null
  Whose niece is Priya?: null
  What does Fenna dread?: null
  What's the number of sons Wendeline has?: null
  Is Ysolde on the staff at Tolvane Freight?: null
  Are Leopold and Priya cousins?: null
  Where does Matthias play football?: null
  Which town does Ottilie miss?: null
  Which company did Anselm sue?: null
  Where is Ottilie spending Christmas?: null
  Who gave Jorrit his chess set?: null
  Who was the best man when Matthias married Ysolde?: null
  What subject does Maelle find hard?: null
  Is Anselm bored at Norvik Bank?: null
  Does Matthias have a dentist in Ghent?: null
  Has Osei resigned from Tolvane Freight?: null
  Does Priya work on Sundays?: null
  How many kids did Fenna invite?: null
  How many hours does Priya work at Tolvane Freight?: null
  How fast does Matthias drive?: null
  How did Anselm and I meet?: null
  Which of my daughters is taller?: null
