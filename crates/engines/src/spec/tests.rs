use serde_json::json;

use super::*;

fn spec(text: &str) -> EngineSpec {
    text.parse().unwrap()
}

#[test]
fn a_comma_starts_an_option_only_before_a_key() {
    let parsed = spec("a=OpenAI:http://h:1/v1?x=1,2, model=m,prompt=JSON, YAML,x.y[]=a=b");
    assert_eq!((parsed.kind.name, parsed.target.as_str()), ("openai", "http://h:1/v1?x=1,2"));
    let options = parsed.options.iter().map(|(key, value)| format!("{key}:{value}"));
    assert_eq!(options.collect::<Vec<_>>(), ["model:m", "prompt:JSON, YAML", "x.y[]:a=b"]);
    assert_eq!(spec("whisper:openai/whisper-tiny").name, "whisper");
}

#[test]
fn quotes_keep_a_value_whole_and_an_escaped_one_opens_nothing() {
    let parsed = spec(r#"openai:http://h,prompt="a, b=c",model='m',hint="x" or "y""#);
    let values = ["prompt", "model", "hint"].map(|key| parsed.option(key).unwrap());
    assert_eq!(values, ["a, b=c", "m", r#""x" or "y""#]);
    assert_eq!(spec(r"command:echo it\'s,price_per_hour=1").price_per_hour(), Some(1.0));
}

#[test]
fn a_word_of_a_list_is_never_taken_for_shell_syntax() {
    let table = json!({"kind": "command", "target": ["echo", ">", "|"]});
    assert!(crate::Engine::remote(&EngineSpec::from_table("c", &table).unwrap()).is_ok());
}

#[test]
fn a_table_and_a_flag_go_on_record_alike() {
    let table = json!({"kind": "command", "target": ["asr", "it's", "a b", "{audio}"], "beam": 5, "env": {"A": true}});
    let from_table = EngineSpec::from_table("c", &table).unwrap();
    let from_flag =
        spec(r#"c=command:asr "it's" 'a b'  {audio},env.A=true,beam=5,pid=7,price_per_hour=2"#);
    assert_eq!(
        asrmark_os::split_words(&from_table.target).unwrap(),
        ["asr", "it's", "a b", "{audio}"]
    );
    assert_eq!(from_table.target_on_record(), from_flag.target_on_record());
    assert_eq!(from_table.options_on_record(), from_flag.options_on_record());
    assert_eq!((from_flag.pid(), from_flag.price_per_hour()), (Some(7), Some(2.0)));
}

#[test]
fn a_mistake_is_named_and_no_key_is_repeated() {
    for (text, cause) in [
        ("tiny", "NAME=KIND:TARGET"),
        ("a=http://h/?key=Zq7", "a kind must stand before the URL"),
        ("a=wisper:tiny", "did you mean whisper?"),
        ("a=riva:h", "the kinds are whisper, openai"),
        ("=whisper:tiny", "name"),
        ("a=openai:", "target is empty"),
        ("a=openai:localhost:8000/?key=Zq7", "must be a URL"),
        ("a=wyoming:tcp://h", "tcp://127.0.0.1:10300"),
        ("a=openai:http://h/v1,verbose", "key=value"),
        ("a=openai:http://h,modle=m", "did you mean model?"),
        ("a=openai:http://h,langauge=ru", "did you mean language?"),
        ("a=vosk:ws://h,price-per-hour=1", "did you mean price_per_hour?"),
        ("a=worker:http://h,keyenv=K", "did you mean key_env?"),
        ("a=openai:http://h,api_key=Zq7", "key_env="),
        ("a=openai:http://h,price_per_hour=0,36", "such as 0.36"),
        ("a=openai:http://h,price_per_hour=-1", "price_per_hour"),
        ("a=openai:http://h,send=mp3", "wav"),
    ] {
        let error = text.parse::<EngineSpec>().unwrap_err().0;
        assert!(error.contains(cause) && !error.contains("Zq7"), "{text}: {error}");
    }
    let error = EngineSpec::from_table("a", &json!({"kind": "vosk", "url": "ws://h"})).unwrap_err();
    assert!(error.0.contains("`target` is missing"));
    assert!(read_key("ASRMARK_UNSET_KEY").unwrap_err().contains("ASRMARK_UNSET_KEY"));
    assert!(!read_key("sk-Zq7").unwrap_err().contains("Zq7"));
}

#[test]
fn options_that_would_spoil_the_measurement_are_refused() {
    for (text, cause) in [
        ("a=openai:http://h,response_format=srt", "json"),
        ("a=openai:http://h,stream=true", "realtime"),
        ("a=vosk:ws://h,sample_rate=8000", "sample_rate=16000"),
        ("a=deepgram:wss://h/v1/listen?encoding=mulaw", "encoding=linear16"),
        ("a=http:http://h,text=result.text", "JSON path"),
        ("a=http:http://h,header.X-Key={key}", "key_env="),
        ("a=http:http://h,header.X=a\r\nB: c", "forbids"),
    ] {
        let error = crate::Engine::remote(&spec(text)).err().unwrap().0;
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_dry_run_can_tell_where_audio_goes_and_how_much_fits() {
    let hosted = spec("a=openai:https://me:Zq7secret@api.groq.com/openai/v1/?model=m&key=Zq7");
    assert_eq!(hosted.destination().unwrap(), "api.groq.com:443");
    assert_eq!(hosted.max_bytes(), Some(25 << 20));
    assert_eq!(
        hosted.target_on_record(),
        "https://[hidden]@api.groq.com/openai/v1/?model=m&key=[hidden]"
    );
    assert_eq!(spec("a=openai:http://h,max_mb=0.5").max_bytes(), Some(1 << 19));
    assert_eq!(
        (spec("a=openai:http://h").max_bytes(), spec("c=command:x").destination()),
        (None, None)
    );
}

#[test]
fn every_example_is_a_valid_engine_of_its_kind() {
    for kind in protocols::ALL {
        assert_eq!(spec(kind.example).kind.name, kind.name);
    }
}

#[test]
fn each_kind_is_told_the_language_in_a_form_that_it_takes() {
    for (text, corpus, told) in [
        ("openai:http://h", Some("pt-BR"), Some("pt")),
        ("openai:http://h", None, None),
        ("openai:http://h,path=/inference", None, Some("auto")),
        ("openai:http://h,language=none", Some("ru"), None),
        ("openai:http://h", Some("es_MX"), Some("es")),
        ("openai:http://h", Some("tl"), Some("tl")),
        ("openai:http://h,language=Persian", Some("ru"), Some("fa")),
        ("openai:http://h,language=fa_IR", None, Some("fa")),
        ("openai:http://h,language=jw", None, Some("jw")),
        ("openai:http://h,language=auto", Some("ru"), Some("auto")),
        ("deepgram:http://h", Some("fa_IR"), Some("fa")),
        ("deepgram:http://h", Some("pt-PT"), Some("pt-PT")),
        ("deepgram:http://h,language=pt_BR", Some("ru"), Some("pt-BR")),
        ("deepgram:http://h,language=zh-Hant", None, Some("zh-Hant")),
        ("deepgram:http://h,language=multi", Some("ru"), Some("multi")),
        ("linto:http://h", Some("ru"), None),
        ("linto:http://h,language=fas", Some("ru"), Some("fa")),
        ("whisper:tiny,language=fa", Some("ru"), Some("fa")),
        ("whisper:tiny,language=auto", Some("ru"), None),
    ] {
        let corpus = corpus.map(|name| name.parse().unwrap());
        assert_eq!(spec(text).language(corpus).as_deref(), told, "{text}");
    }
}

#[test]
fn a_new_key_is_the_same_engine_but_a_new_setting_that_looks_like_one_is_not() {
    let on_record = |tail: &str| spec(&format!("http:http://h/{tail}")).target_on_record();
    assert_eq!(on_record("?token=one"), on_record("?token=two"));
    assert_ne!(on_record("Whisper-Large-V2-Turbo"), on_record("Whisper-Large-V3-Turbo"));
}

#[test]
fn an_option_that_only_resembles_ours_passes_through() {
    let parsed = spec("openai:http://h,language_code=ru,model_size=big,seed=1");
    assert_eq!(parsed.extra_options().count(), 3);
}

#[test]
fn a_hidden_setting_tells_engines_apart_and_a_rotated_key_does_not() {
    let on_record = |form: &str, value: &str| {
        let shown = format!("{:?}", form.replace("VALUE", value).parse::<EngineSpec>().unwrap());
        assert!(!shown.contains(value), "{shown}");
        shown
    };
    let places = [
        "a=openai:http://localhost/v1,NAME=VALUE",
        "a=openai:http://localhost/v1,header.X-NAME=VALUE",
        "a=http:http://localhost/asr?NAME=VALUE",
        "a=command:asr --NAME VALUE",
        "a=command:asr --NAME=VALUE",
    ];
    let keys = ["9f2c41d07be35a68c1d4", "07be9f2c5a68c1d441d3"];
    for (name, values, counts) in [
        ("model_key", ["small", "large"], true),
        ("model_key", keys, true),
        ("start-token", ["small", "large"], true),
        ("access_key", ["small", "large"], false),
        ("model-api-key", ["small", "large"], false),
        ("token", ["small", "large"], false),
        ("password", ["small", "large"], false),
        ("vendor_key", keys, false),
    ] {
        // The commonest names of keys are refused as options.
        for place in &places[usize::from(!counts)..] {
            let form = place.replace("NAME", name);
            let [old, new] = values.map(|value| on_record(&form, value));
            assert_eq!(old != new, counts, "{form}");
        }
    }
}
