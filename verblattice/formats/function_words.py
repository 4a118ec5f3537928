"""What tells languages apart: their commonest function words, and their scripts.

The lists were written by a model, and are not drawn from any corpus. A word that languages share
must be in the list of each, or it counts as evidence against the one that lacks it.
"""

# For each ISO 639-1 code, the language's name and its words. Only the first use splits them.
FUNCTION_WORDS = {
    "af": (
        "Afrikaans",
        """die en van 'n in is nie het te wat op vir met dat om hy sy ek ons hulle jy was sal kan
        word aan by as ook maar of na uit oor deur hierdie daar dit se my hom haar moet baie nog
        toe so tot al wees meer geen u wil want""",
    ),
    "ar": (
        "Arabic",
        """في من على إلى الى أن ان إن عن مع هذا هذه ذلك التي الذي الذين ما لا لم لن قد كان كانت هو
        هي هم ها كل بعد قبل بين حتى عند أو او ثم لكن كما و ب ل ف ه خلال منذ غير أي إذا هناك نحن
        أنا يا""",
    ),
    "bg": (
        "Bulgarian",
        """и на в да се за от с е не че по са ще като това този тази които който която но си го му
        ги ли до при към след във със той тя те аз ние беше бе има може само още много или ако
        когато как какво а един една ми ни така без""",
    ),
    "ca": (
        "Catalan",
        """de la el i a que en els les un una per del dels al als amb no es és va van ha han com més
        però o seu seva aquest aquesta això hi ho li se si són també molt quan ja tot ser fer
        entre sobre sense fins perquè l' d' s' on era havia està jo em ens""",
    ),
    "cs": (
        "Czech",
        """a se v na je že s z o do to i k ve pro za by ale si po jako od jsem jsou jsme byl byla
        bylo být bude který která které tak jak jen už nebo při podle když aby však také ještě není
        ten ta jeho jejich co ze u má než až mi ho mu já on ona my ne ani bez pod nad před""",
    ),
    "da": (
        "Danish",
        """og i at det er en til på af den for med der de som har ikke et om han hun jeg vi du var
        fra men sig kan skal vil så også eller efter ved blev bliver være havde hvor hvis når
        meget nu her man sin sine mig dem noget hvad op ud over da kun denne alle have""",
    ),
    "de": (
        "German",
        """der die das den dem des ein eine einen einem einer eines und oder aber dass daß wenn weil
        als wie in im an am auf aus bei beim mit nach von vom vor zu zum zur für über unter um durch
        gegen ohne bis seit ich du er sie es wir ihr man sich mich mir uns ihm ihn ihnen sein seine
        seinen seiner ihre ihren mein meine kein keine ist sind war waren bin hat haben habe hatte
        wird werden wurde wurden kann können muss soll will nicht auch noch nur schon sehr so da
        dann hier dort jetzt heute immer wieder mehr doch was wer wo diese dieser dieses alle etwas
        nichts ja also ab ins""",
    ),
    "el": (
        "Greek",
        """και το η ο οι τα του της των την τη τον τους τις να σε με για από που δεν θα ότι είναι
        στο στη στην στον στα ένα μια ως αλλά ή αν μου μας σας αυτό αυτή έχει ήταν κατά μετά""",
    ),
    "en": (
        "English",
        """the a an of and or but to in on at by for from with about into over after as than that
        this these those it its i you he she we they me him her us them my your his our their is
        are was were be been am has have had do does did will would can could should not n't 's no
        so if when because there here what which who how all some any more very just also only up
        out then now""",
    ),
    "es": (
        "Spanish",
        """de la el los las un una unos y e o que en a al del por para con sin sobre entre desde
        hasta se su sus lo le les me te nos mi tu yo él ella es son era fue está están estaba ha
        han he has había hay ser no sí si como pero más muy ya también cuando donde porque este esta
        esto ese esa eso todo todos qué ni dos durante tiene""",
    ),
    "et": (
        "Estonian",
        """ja on ei et ta see oli kui ka aga ma mis oma või nii siis ning kes seda selle nad me sa
        ole olid olen oleks veel juba ainult nagu kas kõik väga mida tema mina meie pärast üle
        vaid sest kus nüüd pole välja koos enne ise need""",
    ),
    "fa": (
        "Persian",
        """و در به از که را این با است آن برای یک بر تا هم نیز اما یا خود ما من او آنها شد شده بود
        کرد می ها های هر اگر چه باید دیگر نه پس بین کند شود دارد هستند نیست بعد قبل همه""",
    ),
    "fi": (
        "Finnish",
        """ja on ei että se hän oli ovat olla ole ollut olen olisi mutta kun kuin tai myös niin jos
        joka jotka jonka mikä mitä sen sitä siitä tämä tämän nyt vain jo vielä sitten kanssa mukaan
        jälkeen ennen sekä koska minä sinä me te he ne en et hänen heidän kaikki hyvin voi eli
        kuitenkin noin vaikka missä""",
    ),
    "fr": (
        "French",
        """de la le les des du un une et ou à a au aux en dans par pour sur avec sans sous entre
        chez que qui dont où ne pas plus se ce cette ces son sa ses leur il elle ils on nous vous je
        tu me te lui y est sont était été être ont avait mais comme si aussi très tout l' d' qu' s'
        n' c' j' mon ma ni depuis après""",
    ),
    "he": (
        "Hebrew",
        """של את על לא עם זה זו הוא היא הם אני כי גם אבל או אם כל יש אין היה מה אשר בין עד רק כך
        לפני אחרי יותר אל ה ו ב ל מ ש""",
    ),
    "hi": (
        "Hindi",
        """के का की में है हैं और से को पर ने यह वह कि भी नहीं था थी थे एक लिए इस उस तो ही हो
        कर गया साथ लेकिन या जो""",
    ),
    "hu": (
        "Hungarian",
        """a az és hogy nem is egy de meg el ki be fel le van volt lesz vannak már még csak mint ha
        vagy mert ez ezt azt aki ami amely amikor akkor így úgy itt ott most nagyon minden sem se
        pedig szerint után előtt között alatt miatt én te ő mi ők kell lehet majd azonban s e
        nincs több ma""",
    ),
    "id": (
        "Indonesian or Malay",
        """yang dan di ke dari ini itu dengan untuk pada dalam tidak adalah akan juga oleh sebagai
        atau ada saya kami kita mereka dia ia sudah telah bisa dapat karena tetapi bahwa lebih
        para saat setelah seperti hanya kepada tersebut""",
    ),
    "it": (
        "Italian",
        """di il lo la i gli le un una uno e ed o che a ad da in con su per tra fra del della dei
        delle al alla dal dalla nel nella sul non si ci ne mi ti se ma come anche più è sono era ha
        hanno ho essere stato questo questa suo sua loro io lui lei cui quando dove perché molto
        già dopo l' tutti solo no""",
    ),
    "ja": (
        "Japanese",
        """の に は を た が で て と し も な い か だ れ さ から まで など ます です
        ない ある いる する こと この その これ それ よう へ や 的 和 中 上 一""",
    ),
    "la": (
        "Latin",
        """et in est non ad ut cum qui quae quod quam sed si de ex ab a e per pro enim autem esse
        sunt erat hoc haec eius eum se me te ego tu nos vos nec neque aut vel etiam atque ac quia
        sicut ergo iam tamen inter post sine id quo qua ne""",
    ),
    "lt": (
        "Lithuanian",
        """ir kad į su iš o bet ar tai yra buvo bus kaip jo jos jų jis ji jie aš tu mes savo apie
        po per prie nuo iki dėl už be ne tik dar jau taip pat kai kas kuris kurie nes labai nėra
        arba tačiau čia""",
    ),
    "lv": (
        "Latvian",
        """un ir ka ar no uz par kas bet vai arī lai kā ko to tas tā šo es tu viņš viņa mēs viņi
        bija būs nav pie pēc līdz jau vēl tikai ja jo kad kur ļoti savu gan ne man tad""",
    ),
    "nl": (
        "Dutch",
        """de het een en van in op te dat die dit deze is zijn was waren met voor aan door bij uit
        naar om over tot als dan maar of ook niet geen er hij zij ze ik je we wij u me hem haar hun
        zich heeft hebben had wordt worden werd kan zal zou nog al wel zo nu wat wie waar toen na
        meer omdat hier daar men der den""",
    ),
    "no": (
        "Norwegian",
        """og i å at det er en ei et til på av den for med der de som har ikke om han hun jeg vi du
        var fra men seg kan skal vil så også eller etter ved ble blir være hadde hvor hvis når mye
        nå her man sin meg dem noe hva opp ut over da bare denne alle ikkje eg ein eit dei frå ho
        kva vart""",
    ),
    "pl": (
        "Polish",
        """i w z na się nie do to że a o jest są był była było być będzie po od za przez dla przy
        pod nad przed bez ze we jak ale czy lub oraz tak już tylko jeszcze też także bardzo co który
        która które ten ta te tym tego jego jej ich go mu mi mnie ja ty on ona my ma może gdy
        bo by u""",
    ),
    "pt": (
        "Portuguese",
        """de a o os as um uma e ou que em do da dos das no na nos nas ao à pelo pela por para com
        sem sobre entre desde até se seu sua seus me te lhe eu ele ela eles você é são era foi está
        estão tem há ser não como mas mais muito já também quando onde porque este esta isso esse
        essa todo todos nem durante depois""",
    ),
    "ro": (
        "Romanian",
        """de și şi în a la cu pe din un o că să se nu care este sunt era fost au am ai al ale lui
        ei el ea eu noi mai dar sau ca ce pentru prin după până fără între despre când dacă foarte
        acest această cel cea le îl își va fi iar ne""",
    ),
    "ru": (
        "Russian",
        """и в во не на с со что а по к из у за от о об для до при без под над после через как но
        или если когда чтобы это этот эта то так же бы ли я ты он она оно мы вы они его её ее их
        ему им мне меня себя был была было были быть есть будет который которые все только уже ещё
        еще также очень где да нет ни может там""",
    ),
    "sk": (
        "Slovak",
        """a sa v na je že s z o do to i aj k vo pre za by ale si po ako od som sú sme bol bola bolo
        byť bude ktorý ktorá ktoré tak len už alebo pri podľa keď aby však ešte nie ten tá jeho ich
        čo zo u má než až mi ho mu ja on ona my ani bez pod nad pred""",
    ),
    "sl": (
        "Slovene",
        """in je v na se da za so z s ki pa ne bi bo po o od do iz pri tudi kot ali še že to ta tem
        sem smo si bil bila bilo ni ga jih mu mi ko če ker lahko samo zelo kaj kako med tako a
        več le""",
    ),
    "sr": (
        "Serbian, Croatian or Bosnian",
        """i je u na se da za su s sa a o od do iz po ne bi će to taj ta koji koja koje što šta kao
        ali ili još već sam smo si bio bila bilo biti nije ga ih mu mi ja on ona oni kada kad ako
        jer samo kako tako nakon prema te li pa ni
        и је у на се да за су с са а о од до из по не би ће то тај та који која које што шта као
        али или још већ сам смо си био била било бити није га их му ми ја он она они када кад ако
        јер само како тако након према те ли па ни""",
    ),
    "sv": (
        "Swedish",
        """och i att det är en ett till på av den för med där de som har inte om han hon jag vi du
        var från men sig kan ska skall vill så också eller efter vid blev blir vara hade när mycket
        nu här man sin sina mig dem något vad upp ut över då bara denna detta alla än under""",
    ),
    "tr": (
        "Turkish",
        """ve bir bu da de için ile çok daha en o ne gibi ama kadar sonra önce her ki mi mı mu ya
        veya ben sen biz siz onlar onu bunu bana benim onun şu var yok değil olarak olan oldu olduğu
        ise diye göre hiç bile hem şey çünkü ancak nasıl neden böyle artık""",
    ),
    "uk": (
        "Ukrainian",
        """і й та в у не на з із зі що а по до за від о про для при без під над після через як але
        або чи якщо коли щоб це цей ця то так же ж б би я ти він вона воно ми ви вони його її їх
        йому мені мене себе був була було були бути є буде який яка які все тільки вже ще також
        дуже де ні може там""",
    ),
    "ur": (
        "Urdu",
        """کے کا کی میں ہے ہیں اور سے کو پر نے یہ وہ کہ بھی نہیں تھا تھی تھے ایک لیے اس ان تو ہی ہو
        کر گیا ساتھ لیکن یا جو و بعد اگر""",
    ),
    "vi": (
        "Vietnamese",
        """và của là có không được trong cho với các những một này đó đã sẽ đang để khi thì mà
        nhưng cũng ở từ về tôi họ như rất vì nếu ra""",
    ),
    "zh": (
        "Chinese",
        """的 了 是 在 和 有 我 你 他 她 不 也 都 就 而 及 与 與 这 這 那 个 個 为 為 被 把
        对 對 从 從 于 於 以 但 很 们 們 我们 他们 中 上 一 之 吗 没有""",
    ),
}

# These codes use another's list.
ALIASES = {"bs": "sr", "hr": "sr", "sh": "sr", "ms": "id", "nb": "no", "nn": "no", "mo": "ro"}

# A short list cannot safely tell these from each other.
CLOSE_RELATIVES = ("da no sv", "cs sk", "af nl", "sl sr", "bg sr")

# A list of people or places has these in plenty.
NAME_PARTICLES = frozenset(
    """af al am an av da dal das de dei del della dem den der des di do dos du el en het im la las
    le les los op sur te van vom von zu zum zur d' l'""".split()
)

# A script goes by the first word of its letters' Unicode names. Each has its name for a message,
# and the languages that are commonly written in it. A language may be under several.
SCRIPTS = {
    "LATIN": (
        "the Latin alphabet",
        """af az be br ca cs cy da de en eo es et eu fi fo fr fy ga gd gl ha hu id is it kk ku la lb
        lt lv mk mt nl no pl pt ro se sk sl sq sr sv sw tk tl tr tt ug uz vi wo yo zu""",
    ),
    "CYRILLIC": ("Cyrillic", "az ba be bg cu cv kk ku ky mk mn ro ru sr tg tk tt ug uk uz"),
    "GREEK": ("the Greek alphabet", "el"),
    "ARABIC": ("the Arabic script", "ar az fa ha id kk ku ky pa ps sd tg ug ur uz wo"),
    "HEBREW": ("the Hebrew script", "he yi"),
    "DEVANAGARI": ("Devanagari", "hi mr ne sa sd"),
    "BENGALI": ("the Bengali script", "as bn"),
    "GURMUKHI": ("Gurmukhi", "pa"),
    "TAMIL": ("the Tamil script", "ta"),
    "TELUGU": ("the Telugu script", "te"),
    "THAI": ("the Thai script", "th"),
    "ARMENIAN": ("the Armenian alphabet", "hy"),
    "GEORGIAN": ("the Georgian alphabet", "ka"),
    "ETHIOPIC": ("the Ethiopic script", "am ti"),
    "HANGUL": ("Hangul", "ko"),
    "CJK": ("Chinese characters or kana", "ja ko zh"),
}

# Japanese mixes these with Chinese characters, even within a word.
SCRIPT_ALIASES = {"HIRAGANA": "CJK", "KATAKANA": "CJK"}

# No capital marks a name in these, so prose is told by the function words listed above.
UNCASED_SCRIPTS = frozenset(("ARABIC", "HEBREW", "DEVANAGARI", "CJK"))
