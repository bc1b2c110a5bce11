# Sentences that have nothing to do with each other, by Unicode script and language. An embedder's cosines among them
# show what "unrelated" looks like to it there. Each list is one string, with a sentence between each pair of bars.
Latin:
  en: >-
    The hinge on the gate has gone rusty. | I finally finished that long report. | Our neighbour sings in a choir. |
    The tide comes in very fast here. | She forgot her umbrella on the tram. | These pears are not ripe yet. |
    My nephew is learning long division. | The server was restarted at noon. | We disagreed about the ending of the play. |
    Copper has become more expensive. | He sprained his thumb while climbing. | Two swans have nested by the bridge.
  de: >-
    Das Scharnier am Tor ist verrostet. | Ich habe den langen Bericht endlich fertig. | Unsere Nachbarin singt im Chor. |
    Die Flut kommt hier sehr schnell. | Sie hat ihren Schirm in der Bahn vergessen. | Diese Birnen sind noch nicht reif. |
    Mein Neffe lernt gerade Bruchrechnen. | Der Server wurde mittags neu gestartet. | Wir waren uns über das Stück nicht einig. |
    Kupfer ist teurer geworden. | Er hat sich beim Klettern den Daumen verstaucht. | An der Brücke nisten zwei Schwäne.
  es: >-
    La bisagra de la verja está oxidada. | Por fin terminé ese informe tan largo. | Nuestra vecina canta en un coro. |
    Aquí la marea sube muy rápido. | Se dejó el paraguas en el tranvía. | Estas peras todavía no están maduras. |
    Mi sobrino está aprendiendo a dividir. | El servidor se reinició al mediodía. | No coincidimos sobre el final de la obra. |
    El cobre se ha encarecido. | Se torció el pulgar escalando. | Dos cisnes han anidado junto al puente.
  fr: >-
    La charnière du portail a rouillé. | J'ai enfin terminé ce long rapport. | Notre voisine chante dans une chorale. |
    Ici la marée monte très vite. | Elle a oublié son parapluie dans le tram. | Ces poires ne sont pas encore mûres. |
    Mon neveu apprend la division. | Le serveur a été redémarré à midi. | Nous n'étions pas d'accord sur la fin de la pièce. |
    Le cuivre est devenu plus cher. | Il s'est foulé le pouce en grimpant. | Deux cygnes ont fait leur nid près du pont.
  pt: >-
    A dobradiça do portão enferrujou. | Finalmente terminei aquele relatório longo. | A nossa vizinha canta num coral. |
    Aqui a maré sobe muito depressa. | Ela esqueceu o guarda-chuva no bonde. | Estas peras ainda não estão maduras. |
    O meu sobrinho está aprendendo a dividir. | O servidor foi reiniciado ao meio-dia. | Discordamos sobre o final da peça. |
    O cobre ficou mais caro. | Ele torceu o polegar escalando. | Dois cisnes fizeram ninho perto da ponte.
  it: >-
    Il cardine del cancello si è arrugginito. | Ho finalmente finito quella lunga relazione. | La nostra vicina canta in un coro. |
    Qui la marea sale molto in fretta. | Ha dimenticato l'ombrello sul tram. | Queste pere non sono ancora mature. |
    Mio nipote sta imparando le divisioni. | Il server è stato riavviato a mezzogiorno. | Non eravamo d'accordo sul finale della commedia. |
    Il rame è diventato più caro. | Si è slogato il pollice arrampicando. | Due cigni hanno fatto il nido vicino al ponte.
  nl: >-
    Het scharnier van het hek is verroest. | Ik heb dat lange verslag eindelijk af. | Onze buurvrouw zingt in een koor. |
    De vloed komt hier heel snel op. | Ze is haar paraplu in de tram vergeten. | Deze peren zijn nog niet rijp. |
    Mijn neefje leert staartdelingen. | De server is rond de middag herstart. | We waren het oneens over het slot van het stuk. |
    Koper is duurder geworden. | Hij heeft bij het klimmen zijn duim verstuikt. | Bij de brug broeden twee zwanen.
  pl: >-
    Zawias w furtce zardzewiał. | Wreszcie skończyłem ten długi raport. | Nasza sąsiadka śpiewa w chórze. |
    Przypływ nadchodzi tu bardzo szybko. | Zostawiła parasol w tramwaju. | Te gruszki nie są jeszcze dojrzałe. |
    Mój bratanek uczy się dzielenia. | Serwer zrestartowano w południe. | Nie zgadzaliśmy się co do zakończenia sztuki. |
    Miedź podrożała. | Skręcił kciuk podczas wspinaczki. | Przy moście gniazdują dwa łabędzie.
  tr: >-
    Bahçe kapısının menteşesi paslanmış. | O uzun raporu sonunda bitirdim. | Komşumuz bir koroda şarkı söylüyor. |
    Burada sular çok hızlı yükseliyor. | Şemsiyesini tramvayda unutmuş. | Bu armutlar henüz olgunlaşmamış. |
    Yeğenim bölme işlemini öğreniyor. | Sunucu öğlen yeniden başlatıldı. | Oyunun sonu konusunda anlaşamadık. |
    Bakır pahalandı. | Tırmanırken başparmağını burktu. | Köprünün yanına iki kuğu yuva yapmış.
  id: >-
    Engsel pagar itu sudah berkarat. | Akhirnya saya menyelesaikan laporan panjang itu. | Tetangga kami bernyanyi di paduan suara. |
    Air pasang datang sangat cepat di sini. | Payungnya tertinggal di kereta. | Buah pir ini belum matang. |
    Keponakan saya sedang belajar pembagian. | Server dinyalakan ulang tadi siang. | Kami berbeda pendapat soal akhir drama itu. |
    Harga tembaga makin mahal. | Jempolnya terkilir saat memanjat. | Dua angsa bersarang di dekat jembatan.
  vi: >-
    Bản lề cổng đã bị gỉ. | Cuối cùng tôi đã viết xong bản báo cáo dài. | Hàng xóm của chúng tôi hát trong dàn hợp xướng. |
    Ở đây thủy triều lên rất nhanh. | Cô ấy để quên ô trên tàu điện. | Mấy quả lê này chưa chín. |
    Cháu tôi đang học phép chia. | Máy chủ được khởi động lại lúc trưa. | Chúng tôi bất đồng về đoạn kết vở kịch. |
    Giá đồng đã tăng. | Anh ấy bị trẹo ngón cái khi leo núi. | Hai con thiên nga làm tổ cạnh cây cầu.
Cyrillic:
  ru: >-
    Петля на калитке заржавела. | Я наконец дописал тот длинный отчёт. | Наша соседка поёт в хоре. |
    Прилив здесь наступает очень быстро. | Она забыла зонт в трамвае. | Эти груши ещё не созрели. |
    Мой племянник учится делить столбиком. | Сервер перезапустили в полдень. | Мы поспорили о финале пьесы. |
    Медь подорожала. | Он вывихнул палец на скалодроме. | У моста свили гнездо два лебедя.
Han:
  zh: >-
    院门的合页生锈了。| 我终于写完了那份很长的报告。| 我们的邻居在合唱团唱歌。| 这里涨潮非常快。| 她把雨伞忘在电车上了。|
    这些梨还没有熟。| 我侄子正在学除法。| 服务器中午重启了。| 我们对那出戏的结局看法不同。| 铜变得更贵了。|
    他攀岩时扭伤了大拇指。| 两只天鹅在桥边筑了巢。
  ja: >-
    門の蝶番が錆びてしまった。| 長い報告書をやっと書き終えました。| お隣さんは合唱団で歌っています。| ここは潮が満ちるのがとても速い。|
    彼女は電車に傘を忘れた。| この梨はまだ熟していません。| 甥は割り算を習っています。| サーバーは昼に再起動されました。|
    芝居の結末について意見が分かれた。| 銅の値段が上がりました。| 彼は岩登りで親指をくじいた。| 橋のそばに白鳥が巣を作りました。
Hangul:
  ko: >-
    대문 경첩에 녹이 슬었다. | 그 긴 보고서를 드디어 끝냈어요. | 우리 이웃은 합창단에서 노래해요. | 여기는 밀물이 아주 빨리 들어와요. |
    그녀는 전철에 우산을 두고 내렸다. | 이 배는 아직 덜 익었어요. | 조카가 나눗셈을 배우고 있어요. | 서버가 정오에 재시작되었습니다. |
    연극의 결말을 두고 의견이 갈렸다. | 구리 값이 올랐어요. | 그는 암벽을 타다가 엄지를 삐었다. | 다리 옆에 백조가 둥지를 틀었어요.
Arabic:
  ar: >-
    صدئت مفصلة البوابة. | أنهيت أخيراً ذلك التقرير الطويل. | جارتنا تغني في جوقة. | المد يأتي هنا بسرعة كبيرة. |
    نسيت مظلتها في الترام. | هذه الكمثرى لم تنضج بعد. | ابن أخي يتعلم القسمة. | أعيد تشغيل الخادم عند الظهر. |
    اختلفنا حول نهاية المسرحية. | ارتفع سعر النحاس. | التوى إبهامه أثناء التسلق. | بنت بجعتان عشاً قرب الجسر.
Devanagari:
  hi: >-
    फाटक के कब्ज़े में जंग लग गई है। | मैंने आखिरकार वह लंबी रिपोर्ट पूरी कर ली। | हमारी पड़ोसन मंडली में गाती है। |
    यहाँ ज्वार बहुत तेज़ी से आता है। | वह अपना छाता ट्राम में भूल गई। | ये नाशपातियाँ अभी पकी नहीं हैं। |
    मेरा भतीजा भाग करना सीख रहा है। | सर्वर दोपहर में दोबारा चालू हुआ। | नाटक के अंत पर हमारी राय अलग थी। |
    ताँबा महँगा हो गया है। | चढ़ाई करते समय उसके अंगूठे में मोच आ गई। | पुल के पास दो हंसों ने घोंसला बनाया है।
Greek:
  el: >-
    Ο μεντεσές της πόρτας σκούριασε. | Επιτέλους τελείωσα τη μεγάλη αναφορά. | Η γειτόνισσά μας τραγουδά σε χορωδία. |
    Εδώ η παλίρροια έρχεται πολύ γρήγορα. | Ξέχασε την ομπρέλα της στο τραμ. | Τα αχλάδια δεν έχουν ωριμάσει ακόμα. |
    Ο ανιψιός μου μαθαίνει διαίρεση. | Ο διακομιστής επανεκκινήθηκε το μεσημέρι. | Διαφωνήσαμε για το τέλος του έργου. |
    Ο χαλκός ακρίβυνε. | Στραμπούληξε τον αντίχειρα στην αναρρίχηση. | Δύο κύκνοι φώλιασαν δίπλα στη γέφυρα.
Hebrew:
  he: >-
    הציר של השער החליד. | סוף סוף סיימתי את הדוח הארוך. | השכנה שלנו שרה במקהלה. | הגאות מגיעה כאן מהר מאוד. |
    היא שכחה את המטרייה ברכבת. | האגסים האלה עוד לא בשלים. | האחיין שלי לומד חילוק. | השרת הופעל מחדש בצהריים. |
    לא הסכמנו על סוף ההצגה. | הנחושת התייקרה. | הוא נקע את האגודל בטיפוס. | שני ברבורים מקננים ליד הגשר.
Thai:
  th: >-
    บานพับประตูรั้วขึ้นสนิมแล้ว | ในที่สุดฉันก็เขียนรายงานยาวๆ เสร็จ | เพื่อนบ้านของเราร้องเพลงในวงประสานเสียง | ที่นี่น้ำขึ้นเร็วมาก |
    เธอลืมร่มไว้บนรถราง | ลูกแพร์พวกนี้ยังไม่สุก | หลานชายกำลังเรียนการหาร | เซิร์ฟเวอร์ถูกรีสตาร์ตตอนเที่ยง |
    เราเห็นต่างกันเรื่องตอนจบของละคร | ทองแดงแพงขึ้น | เขานิ้วโป้งเคล็ดตอนปีนผา | หงส์สองตัวทำรังอยู่ข้างสะพาน
