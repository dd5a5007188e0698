//! The languages that share a script, each with its letters and its commonest short words.
//!
//! An entry with no code stands for neighbours that are not named. It is there so that their texts
//! are not taken for another language's. Of entries that tie, the earlier is taken.

pub struct Known {
    pub code: Option<&'static str>,
    /// Beyond those that all of the script's entries have.
    pub letters: &'static str,
    pub words: &'static str,
}

const fn named(code: &'static str, letters: &'static str, words: &'static str) -> Known {
    Known { code: Some(code), letters, words }
}

const fn unnamed(letters: &'static str, words: &'static str) -> Known {
    Known { code: None, letters, words }
}

pub const LATIN_LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
pub const LATIN: &[Known] = &[
    named(
        "en",
        "",
        "the of and to a in is it that was he she for on are as with his her they i at \
        be this have from or had by but not what all were we when your can there an which do how \
        their if will up out then them these so some would has my me you our no please thank yes \
        about been just him its who us am one two three four five six seven eight nine ten \
        twenty thirty forty fifty hundred thousand percent",
    ),
    named(
        "de",
        "äöüß",
        "der die das und ist nicht ich du er sie es wir ein eine einen einem einer \
        zu den dem des von mit sich auf für im in an am auch als nach wie bei aus um noch nur oder \
        aber sind war wird werden wurde hat haben habe bin dass so was man mir mich mein bitte danke \
        ja nein kann bis über zum zur uhr zwei drei vier fünf sechs sieben acht neun zehn zwanzig \
        hundert tausend prozent",
    ),
    named(
        "fr",
        "àâçéèêëîïôùûœ",
        "le la les de des du un une et est en que qui ne pas je tu il elle \
        nous vous ils on ce cette dans pour sur avec au aux par plus se sa son ses mais ou où à a ai \
        sont ont été être suis mon ma me y l d j c qu n s oui non merci bonjour très heures deux \
        trois quatre cinq six sept huit neuf dix vingt trente cent mille",
    ),
    named(
        "es",
        "áéíóúüñ",
        "el la los las de del que y en un una es no se por con para a al lo le \
        les su sus como más pero o este esta está están son fue ha han hay muy ya yo me mi te tu \
        nos sí sin sobre también cuando qué tengo tiene quiero hola gracias años uno dos tres cuatro \
        cinco seis siete ocho nueve diez veinte treinta cien mil ciento",
    ),
    named(
        "pt",
        "áàâãçéêíóôõú",
        "o a os as de do da dos das que e é em um uma não se por com para \
        no na nos nas ao à seu sua como mais mas ou este esta está estão são foi tem há muito já eu \
        me meu minha você ele ela isso sim sem sobre também quando pelo pela tenho quero olá \
        obrigado anos dois duas três quatro cinco seis sete oito nove dez vinte trinta cem mil cento",
    ),
    named(
        "it",
        "àèéìòù",
        "il lo la i gli le di del della dei delle che e è in un una uno non si per \
        con a al alla alle da dal nel nella su sul come più ma o questo questa sono ha ho hanno \
        molto già io mi ti ci mio sua suo anche quando se era essere l c sì ciao grazie anni due tre \
        quattro cinque sei sette otto nove dieci venti trenta cento mille",
    ),
    named(
        "nl",
        "éëïèö",
        "de het een en van is dat die in ik je jij hij zij ze we wij u niet op te \
        met voor zijn er aan ook als maar om dan of naar bij uit nog wat was wordt worden werd heeft \
        heb hebben ben door over dit deze mijn kan wel geen zo ja nee graag bedankt uur twee drie \
        vier vijf zes zeven acht negen tien twintig honderd duizend procent",
    ),
    // Catalan.
    unnamed(
        "àçéèíïóòúü",
        "el la els les de del dels que i en un una és no es per amb a al als seu \
        seva com més però o aquest aquesta està són va ha han hi molt ja jo em ho també quan l d s \
        dos tres cinc mil",
    ),
    // Galician.
    unnamed(
        "áéíóúñ",
        "o a os as de do da dos das que e é en un unha non se por con para no na nos \
        nas ao á seu súa como máis pero ou este esta está están son foi ten hai moi xa eu me tamén \
        cando sobre polo pola dun dunha cun anos",
    ),
    // Romanian.
    unnamed(
        "ăâîșțşţ",
        "și şi de la în a al un o cu nu se pe că este sunt din pentru care mai să au \
        fost ce dar sau eu el ea mi",
    ),
    // Afrikaans.
    unnamed(
        "éëïêô",
        "die het n en van is dat in ek jy hy sy ons hulle nie op te met vir aan ook as \
        maar om dan of na by uit nog wat was word deur oor dit hierdie my kan sal baie geen so ja \
        nee twee drie vier",
    ),
    // Danish, Norwegian and Swedish.
    unnamed(
        "åäöæøé",
        "og och i at att det en ett et er är som på de den til till av af for för med \
        har ikke inte jeg jag du han hun hon vi var om men så kan fra från man der",
    ),
    // Slavic languages.
    unnamed(
        "áąćčďđéęěíłľĺńňóôŕřśšťúůýźżž",
        "i a w v u z s na do to je se się sa si nie ne że že \
        jest jsem sam su so da za od po o jak ale co by pro ako kao ki in ten ta",
    ),
    // Turkish and Azerbaijani.
    unnamed("çğıöşüâə", "bir ve və bu de da için ile çok ne o ben sen mi daha en ama gibi var yok"),
    // Estonian, Finnish and Hungarian.
    unnamed(
        "áäéíóöőõúüű",
        "ja on ei se että oli hän ovat mutta kun et ta see ka a az és hogy nem \
        egy is van meg de ez volt",
    ),
    // Indonesian, Swahili and Tagalog.
    unnamed(
        "ñ",
        "yang dan di ke dari ini itu dengan untuk tidak saya ada na ya wa kwa ni za la \
        katika ang ng sa mga ay at ako",
    ),
];

pub const CYRILLIC_LETTERS: &str = "абвгдежзклмнопрстуфхцчш";
pub const CYRILLIC: &[Known] = &[
    named(
        "ru",
        "ийщъыьэюяёѐѝ",
        "и в не на я что он с как а то это по но она они мы вы ты к у из за \
        от для так же все его ее её их бы был была было были есть или если только уже еще ещё мне \
        меня когда нет да о до при со чтобы который которые очень может пожалуйста спасибо где \
        сколько сейчас можно один два три четыре пять",
    ),
    named(
        "uk",
        "ийщьюяєіїґ",
        "і й та в у не на я що він з із як а то це по але вона вони ми ви ти \
        до за від для так же все його її їх би був була було були є або якщо тільки вже ще мені \
        мене коли ні при щоб який які дуже може будь ласка дякую де скільки зараз можна один два три \
        чотири",
    ),
    // Kyrgyz and Mongolian.
    unnamed("ийщъыьэюяёңөү", "жана менен үчүн бул бир деп да эле болуп мен ал нь бол юм байна энэ"),
    named(
        "kk",
        "ийщъыьэюяёәғқңөұүһі",
        "және мен бұл бір үшін деп да де ол бар жоқ емес болып \
        бойынша туралы немесе оның болады керек екі",
    ),
    // Bulgarian.
    unnamed(
        "ийщъьюяѝ",
        "и в не на аз че той с като а то това по но тя те ние вие ти към от за да се \
        е са ще си съм беше има или ако само вече още ми ме когато до при със във който които много \
        може как какво",
    ),
    // Belarusian.
    unnamed(
        "йыьэюяёіў",
        "і ў у не на я што ён з як а гэта па але яна яны мы вы ты да за ад для так",
    ),
    // Serbian and Macedonian.
    unnamed(
        "ијљњђћџѓќѕѐѝ",
        "и у во не на да је е се су са со за од што како а то по али или до ќе",
    ),
    // Tatar and Bashkir.
    unnamed("ийщъыьэюяёәөүҗңһғҡҙҫ", "һәм белән менән өчен бу был бер дип да дә ул бар түгел"),
    // Tajik and Uzbek.
    unnamed("ийъьэюяёғӣқӯҳҷў", "ва дар ба аз ки ин бо аст барои бу бир билан учун ҳам"),
];

pub const ARABIC_LETTERS: &str = "ءآأؤئابتثجحخدذرزسشصضطظعغفقلمنهوـ";
pub const ARABIC: &[Known] = &[
    // Persian is often typed with Arabic yeh and kaf.
    named(
        "fa",
        "پچژگکیيكىۀەھہ",
        "و در به از که كه این اين را با است برای براي آن یک يك خود تا بر \
        هم نیز شد شده بود می مي ها های هاي من ما او چه کن کرد دارد اما یا هر نه بله",
    ),
    named(
        "ar",
        "إةىيكٱ",
        "و في من على إلى الى عن أن ان إن هذا هذه ذلك التي الذي مع كان كانت لا ما \
        هو هي أنا قد كل أو لم هل بعد عند نعم",
    ),
    named(
        "ur",
        "پچژگکیٹڈڑںھہےۂۃۓ",
        "اور کے کی کا میں ہے ہیں سے کو نے پر یہ وہ کہ ایک نہیں بھی تھا آپ",
    ),
    // Pashto, Kurdish, Sindhi and Uyghur.
    unnamed("پچژگکیيكىټځڅډړږښګڼۍېڕڵۆێەھڤڭۇۈۋٻڀٺٽٿڃڄڇڊڌڍڏڙڦڪڳڱڻ", "د په او چې له ته لە بە کە جي ۾"),
];
