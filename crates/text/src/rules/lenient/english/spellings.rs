//! Other ways to write the same English words.

use crate::rules::lenient::lexicon::Lexicon;

const SHORT_FORMS: &str = "mr=mister, mrs=missus, dr=doctor, prof=professor, jr=junior, \
    vs=versus, etc=et cetera, okay=ok, alright=all right, gonna=going to, wanna=want to, \
    gotta=got to, kinda=kind of, sorta=sort of, dunno=do not know, lemme=let me, gimme=give me";

/// These are answers, not hesitations.
const ANSWERS: &str = "uh huh=uhhuh, mm hmm=mhm, mm hm=mhm, mmhmm=mhm, um hum=mhm";

/// Stems, and how British and American spelling go on from them, before any of the endings.
const BRITISH: [(&str, [&str; 2], &str); 6] = [
    (
        "arm behavi clam col endeav fav flav harb hon hum lab neighb od parl rum savi splend tum val vap vig",
        ["our", "or"],
        " s ed ing able ably al er ers ful hood hoods ite ites less",
    ),
    ("calib cent fib lit meag somb theat", ["re", "er"], " s"),
    (
        "apolog author capital categor central character civil critic custom digit emphas final \
         global harmon legal liberal local maxim memor minim mobil modern monet normal optim organ \
         priorit privat real recogn special stabil standard subsid summar sympath util visual",
        ["is", "iz"],
        "e es ed ing er ers ation ations",
    ),
    ("anal catal paral", ["ys", "yz"], "e ed ing"),
    ("cance counse fue jewe labe leve mode signa tota trave", ["ll", "l"], "ed ing er ers"),
    ("defen licen offen preten", ["ce", "se"], " s"),
];

const OTHER_BRITISH: &str = "ageing=aging, aluminium=aluminum, catalogue=catalog, \
    catalogues=catalogs, enrolment=enrollment, fulfil=fulfill, fulfilment=fulfillment, grey=gray, \
    jewellery=jewelry, judgement=judgment, mould=mold, plough=plow, practise=practice, \
    practised=practiced, practising=practicing, programme=program, programmes=programs, \
    sceptical=skeptical, tyre=tire, tyres=tires";

pub(super) fn add_to(lexicon: &mut Lexicon) {
    [SHORT_FORMS, ANSWERS, OTHER_BRITISH].into_iter().for_each(|pairs| lexicon.add_variants(pairs));
    for (stems, [british, american], endings) in BRITISH {
        for (stem, end) in
            stems.split(' ').flat_map(|stem| endings.split(' ').map(move |end| (stem, end)))
        {
            lexicon.add_variant([stem, british, end].concat(), [stem, american, end].concat());
        }
    }
    add_contractions(lexicon);
}

/// Those in 's and 'd are left, since each stands for more than one word.
fn add_contractions(lexicon: &mut Lexicon) {
    const CONTRACTIONS: [(&str, &str, &str); 4] = [
        ("we you they who", "'re", "are"),
        ("i we you they who could would should might must", "'ve", "have"),
        ("i we you they he she it that there who", "'ll", "will"),
        ("do does did is are was were has have had could would should must need", "n't", "not"),
    ];
    for (hosts, short, long) in CONTRACTIONS {
        for host in hosts.split(' ') {
            lexicon.add_variant(format!("{host}{short}"), format!("{host} {long}"));
        }
    }
    lexicon.add_variants(
        "i'm=i am, let's=let us, can't=cannot, won't=will not, n't=not, ca n't=cannot, wo n't=will not",
    );
}
