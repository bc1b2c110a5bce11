# Model-written and model-labelled. The story is told to a real `Memory`; each question has its answer, or null.
story:
  - My husband is Anselm.
  - Anselm's mother is Ottilie.
  - My son is Jorrit.
  - My daughter is Fenna.
  - My other daughter is Maelle.
  - My brother is Tancred.
  - Tancred's wife is Ysolde.
  - My boss is Leopold.
  - My colleague Priya works at Halden Freight.
  - My colleague Osei works at Halden Freight.
  - My friend Wendeline lives in Tartu.
  - My dog is called Biscotti.
  - I work at Halden Freight.
  - I live in Ghent.
  - Anselm works at Norvik Bank.
  - Anselm is a pharmacist.
  - Ottilie lives in Tartu.
  - Ottilie is 71 years old.
  - Ottilie was born in Riga.
  - Tancred lives in Bilbao.
  - Tancred speaks Basque.
  - Tancred speaks Spanish.
  - Tancred drives a Volvo.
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
  Who employs me?: Halden Freight
  What business does my husband work for?: Norvik Bank
  In what city does Ottilie reside?: Tartu
  Where is my mother-in-law based these days?: Tartu
  Which town does my brother call home?: Bilbao
  Could you tell me where Tancred is living?: Bilbao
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
  Whom did Tancred marry?: Ysolde
  Who is Ysolde wed to?: Tancred
  Who did I marry?: Anselm
  Who do I report to?: Leopold
  Whose mother is Ottilie?: Anselm
  Who is Ysolde the wife of?: Tancred
  Who has Ysolde for a wife?: Tancred
  Name my daughters.: [Fenna, Maelle]
  What does my dog answer to?: Biscotti
  What's the name of the woman my brother married?: Ysolde
  Who would be my sister-in-law?: Ysolde
  Who resides in Bilbao?: Tancred
  Who is employed by Norvik Bank?: Anselm
  Which of my friends lives in Tartu?: Wendeline
  Who do I know that lives in Tartu?: [Ottilie, Wendeline]
  Who is a chess fan?: Jorrit
  How is Ottilie connected to Jorrit?: grandmother
  What relation is Tancred to Fenna?: uncle
  Are Fenna and Jorrit siblings?: true
  Are Fenna and Maelle sisters?: true
  Are Tancred and Ysolde married?: true
  Am I married to Anselm?: true
  Is Tancred married to Ottilie?: false
  Would Ottilie count as my mother-in-law?: true
  Is it true that Jorrit is my son?: true
  Is it correct that Tancred is my father?: false
  Is Fenna one of my kids?: true
  Is Jorrit a son of mine?: true
  Do I have a brother called Tancred?: true
  Does Norvik Bank employ Anselm?: true
  Is Anselm on the payroll of Halden Freight?: false
  Does Ottilie reside in Tartu?: true
  Is Bilbao where Ottilie lives?: false
  Can Tancred speak Basque?: true
  Does anybody live in Bilbao?: true
  Have I got any daughters?: true
  Do I have three children?: true
  Do I have four children?: false
  Do you know whether Priya works for Halden Freight?: true
  What's the number of children I have?: 3
  Count my daughters.: 2
  What is the total number of my kids?: 3
  How many grandchildren has Ottilie got?: 3
  Tell me how many sisters Jorrit has.: 2
  How many people live in Tartu?: 2
  How many of my colleagues work at Halden Freight?: 2
  How many languages can Tancred speak?: 2
  How many kids are there in my family?: 3
  Which firm employs Ottilie?: null
  Where does Ysolde reside?: null
  Whom did Priya marry?: null
  Who is my aunt?: null
  Whose father is Leopold?: null
  How many children has Priya got?: null
  Where does Tancred go skiing?: null
  Where would Ottilie like to live?: null
  Where does Anselm work out?: null
  Who does Jorrit admire?: null
  When did Tancred marry Ysolde?: null
  Why does Ottilie live in Tartu?: null
  Does Tancred like Ysolde?: null
  How long has Anselm worked at Norvik Bank?: null
  How much does Anselm earn?: null
  What is Ottilie's phone number?: null
  Is Leopold my cousin?: null
  Does Jorrit like tennis?: null
  Who founded Norvik Bank?: null
  Where does Zebedee live?: null
  How many times has Tancred been married?: null
  Is Ottilie happy in Tartu?: null
  Who is my oldest child?: null
  Does Anselm not work at Norvik Bank?: null
  Where did I meet Anselm?: null
  What should I buy for my daughter?: null
  How many friends does Fenna have?: null
  Is Ottilie moving to Bilbao?: null
  Does my boss have a dog?: null
