//! What services are told.

use super::*;

/// The bodies of the requests that start the work.
async fn told(kind: &'static str, language: &str, options: &str) -> Result<String, Failure> {
    let service = Service::sound(kind).await;
    service.engine(options).prepare(&audio(), language.parse().ok()).await?.call().await?;
    let bodies = service.http.requests().into_iter().flat_map(|request| request.body);
    Ok(String::from_utf8_lossy(&Vec::from_iter(bodies)).replace("\r\n\r\n", "="))
}

#[tokio::test]
async fn each_is_told_the_language_in_its_own_spelling_or_asked_to_detect_it() {
    for (kind, place, [russian, persian], detects) in [
        ("assemblyai", r#""language_code":"_""#, ["ru", "fa"], r#""language_detection":true"#),
        ("elevenlabs", r#""language_code"=_"#, ["ru", "fa"], ""),
        ("speechmatics", r#""language":"_""#, ["ru", "fa"], r#""language":"auto""#),
        ("soniox", r#""language_hints":["_"]"#, ["ru", "fa"], ""),
        ("azure", r#""locales":["_"]"#, ["ru-RU", "fa-IR"], ""),
        ("google", r#""languageCodes":["_"]"#, ["ru-RU", "fa-IR"], r#""languageCodes":["auto"]"#),
        ("yandex", r#""languageCode":["_"]"#, ["ru-RU", "fa-IR"], r#""languageCode":["auto"]"#),
        ("salute", r#""language":"_""#, ["ru-RU", "fa-IR"], ""),
        ("chat", "in _.", ["Russian", "Persian"], "in the language that is spoken"),
    ] {
        let (before, after) = place.rsplit_once('_').unwrap();
        for (language, options, code) in
            [("Russian", "", russian), ("fas", "", persian), ("en", ",language=fa", persian)]
        {
            let told = told(kind, language, options).await.unwrap();
            assert!(told.contains(&format!("{before}{code}{after}")), "{kind} {language}");
        }
        match told(kind, "", "").await {
            Err(failure) => assert!(kind == "salute" && failure.ends == Ends::Engine),
            Ok(told) if detects.is_empty() => assert!(kind != "salute" && !told.contains(before)),
            Ok(told) => assert!(told.contains(detects), "{kind}"),
        }
    }
}

#[tokio::test]
async fn options_reach_their_place_and_replace_the_defaults() {
    for (kind, options, wanted, unwanted) in [
        (
            "assemblyai",
            ",model=u2,language_code=en_us",
            r#"["u2"],"language_code":"en_us""#,
            r#""ru""#,
        ),
        ("assemblyai", ",language_detection=true", "language_detection", "language_code"),
        ("elevenlabs", r#",keyterms=["a","b"],model_id=s3"#, r#""keyterms"=b"#, "scribe_v2"),
        (
            "speechmatics",
            ",operating_point=standard,job.tracking.title=t",
            r#""standard"},"tracking":{"title":"t"}"#,
            "enhanced",
        ),
        ("soniox", r#",language_hints=["ru","en"]"#, r#"["ru","en"]"#, r#"["ru"]"#),
        (
            "azure",
            ",profanityFilterMode=null,diarization.enabled=true",
            r#""diarization":{"enabled":true}"#,
            "profanity",
        ),
        ("google", r#",language_codes=["kk-KZ"]"#, r#""languageCodes":["kk-KZ"]"#, "ru-RU"),
        (
            "yandex",
            ",speaker_labeling.speaker_labeling=ON",
            r#""speakerLabeling":{"speakerLabeling":"ON"},"recognitionModel""#,
            "null",
        ),
        (
            "salute",
            ",model=callcenter",
            r#""callcenter","audio_encoding":"PCM_S16LE","sample_rate":16000"#,
            "null",
        ),
        ("chat", ",prompt=Write {language},temperature=null", "Write Russian", "temperature"),
    ] {
        let told = told(kind, "ru", options).await.unwrap();
        assert!(told.contains(wanted) && !told.contains(unwanted), "{kind}{options}");
    }
}

#[tokio::test]
async fn a_host_a_base_url_and_a_full_url_lead_to_the_same_place() {
    for (kind, paths) in [
        ("assemblyai", &["/", "/v2", "/v2/"][..]),
        ("salute", &["/rest/v1"]),
        ("chat", &["/v1", "/v1/chat/completions"]),
        ("azure", &["/speechtotext/transcriptions:transcribe?api-version=2025-10-15"]),
        (
            "google",
            &["/v2/projects/p1", "/v2/projects/p1/locations/global/recognizers/_:recognize"],
        ),
    ] {
        for path in paths {
            let service = Service::sound(kind).await;
            let spec = format!("e={kind}:{}{path},poll_s=0.001", service.http.url);
            assert_eq!(call(&spec).await.expect(path).transcript.text, TEXT);
        }
    }
}

#[tokio::test]
async fn a_name_in_an_answer_cannot_lead_a_request_elsewhere() {
    let other = Http::answering("200", "{}").await;
    for id in [format!("{}/x?y#z", other.url), "../files/other".into(), "..".into()] {
        let created = reply("200", json!({ "id": id }).to_string());
        let fault = move |it: &Received, _| (it.line() == "POST /v2/jobs").then(|| created.clone());
        let service = Service::with("speechmatics", fault).await;
        assert!(service.call("").await.0.is_err());
        for line in &service.lines()[1..] {
            assert!(line.contains(" /v2/jobs/") && line.matches('/').count() == 3, "{line}");
        }
    }
    let moved = reply(&format!("307\r\nLocation: {}/v2/jobs/j1", other.url), "");
    let fault = move |it: &Received, _| (!it.line().starts_with("POST")).then(|| moved.clone());
    assert!(Service::with("speechmatics", fault).await.call("").await.0.is_err());
    assert!(other.requests().is_empty());
}
