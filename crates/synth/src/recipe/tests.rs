use super::*;

fn load(name: &str, text: &str) -> Result<Recipe, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    Recipe::load(&path, &Overrides { voices: vec!["espeak:en".into()], ..Overrides::default() })
}

#[test]
fn built_in_recipes_say_their_terms_by_ear() {
    for (name, _) in BUILT_IN {
        let recipe = Recipe::load(Path::new(name), &Overrides::default()).unwrap();
        assert_eq!((recipe.phrases.len(), recipe.settings.voices.len()), (10, 3));
        assert!(recipe.warnings.is_empty());
        for phrase in &recipe.phrases {
            assert!(!phrase.terms.is_empty(), "{}", phrase.text);
            let has_latin = phrase.said.chars().any(|letter| letter.is_ascii_alphabetic());
            assert_eq!(has_latin, name == "control-en", "{}", phrase.said);
        }
    }
}

#[test]
fn a_phrase_may_say_how_it_is_spoken() {
    let text = "phrases = [{ text = 'Порт 80 и JSON', say = 'Порт восемьдесят и JSON' }]\n\
                [terms]\nJSON = 'джейсон'\nYAML = 'ямл'";
    let recipe = load("ports.toml", text).unwrap();
    assert_eq!(recipe.name, "ports");
    assert_eq!(recipe.phrases[0].text, "Порт 80 и JSON");
    assert_eq!(recipe.phrases[0].said, "Порт восемьдесят и джейсон");
    assert_eq!(recipe.warnings, ["these terms are in no phrase: YAML"]);
}

#[test]
fn a_list_saved_on_windows_is_read_as_a_clean_one() {
    let recipe = load("LIST.TXT", "\u{FEFF}one  two\r\n\r\n three\u{A0}four \r\n").unwrap();
    let texts: Vec<_> = recipe.phrases.iter().map(|phrase| phrase.text.as_str()).collect();
    assert_eq!(texts, ["one two", "three four"]);
}

#[test]
fn mistakes_are_named() {
    let long = format!("phrases = ['{}']", "a ".repeat(600));
    for (text, expected) in [
        ("phrases = ['a']\nvoice = 'x'", "unknown field `voice`"),
        ("phrases = ['a']\nsnr_db = ['loud']", "a level is"),
        ("phrases = ['a']\nsnr_db = [6]", "no noise"),
        ("phrases = ['a']\nnoises = ['pink']", "no level"),
        ("phrases = ['a', ' a ']", "twice"),
        ("phrases = ['a', '...']", "phrase 2 has no words"),
        ("phrases = []", "no phrases"),
        ("phrases = [{ text = 'a', sya = 'b' }]", "a phrase is"),
        ("phrases = ['a']\n[terms]\nNode.js = 'node'", "quote a name"),
        ("phrases = ['a']\n[terms]\n'' = 'node'", "no written form"),
        ("[terms]\nphrases = ['a']", "above [terms]"),
        (&long, "limit of 1000"),
    ] {
        let error = load("recipe.toml", text).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("recipe.toml"), "{error}");
    }
    assert_eq!(load("recipe.toml", "phrases = ['a']\n\nsed = 1").unwrap_err().line, Some(3));
}
