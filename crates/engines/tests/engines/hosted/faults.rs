//! Jobs that fail, are given up or are resumed.

use asrmark_engines::HostedJob;
use asrmark_types::RemoteJob;

use super::*;

/// Answers every request whose line has this start with `status` and `body`.
async fn failing(kind: &'static str, start: &'static str, status: &str, body: &str) -> Service {
    let answer = reply(status, body);
    Service::with(kind, move |it, _| it.line().starts_with(start).then(|| answer.clone())).await
}

async fn try_at(engine: &Engine, job: &HostedJob) -> Result<Answer, Failure> {
    let mut request = engine.prepare(&audio(), "ru".parse().ok()).await?.for_job(Some(job));
    request.call().await?;
    request.parse()
}

#[tokio::test]
async fn a_job_that_ends_in_an_error_is_a_failure_and_is_deleted() {
    for (kind, body, deletions) in [
        ("assemblyai", r#"{"status": "error", "error": "bad audio", "text": ""}"#, 1),
        ("speechmatics", r#"{"job": {"status": "rejected", "errors": ["bad audio"]}}"#, 1),
        ("soniox", r#"{"status": "error", "error_message": "bad audio"}"#, 2),
        ("yandex", r#"{"done": true, "error": {"message": "bad audio"}}"#, 1),
        ("salute", r#"{"result": {"status": "ERROR", "error": "bad audio"}}"#, 0),
    ] {
        let service = failing(kind, "GET", "200", body).await;
        let failure = service.call("").await.0.unwrap_err();
        assert!(failure.message.contains("bad audio") && raw_text(&failure) == body, "{failure}");
        assert_eq!((failure.ends, service.count("DELETE")), (Ends::Recording, deletions), "{kind}");
    }
}

#[tokio::test]
async fn an_upload_whose_job_is_refused_is_deleted_or_else_that_is_said() {
    let service = failing("soniox", "POST /v1/transcriptions", "400", "no such model").await;
    assert_eq!(service.call("").await.1, None);
    assert_eq!(service.lines()[2..], ["DELETE /v1/files/f1"]);
    let service = failing("assemblyai", "POST /v2/transcript", "400", "no such model").await;
    assert!(service.call("").await.1.unwrap().contains("1 upload could not be deleted"));
}

#[tokio::test]
async fn a_failed_deletion_is_said_without_the_key_and_costs_no_result() {
    let service =
        failing("soniox", "DELETE /v1/transcriptions", "400", &format!("no, {KEY}")).await;
    let (answer, warning) = service.call("").await;
    assert!(answer.is_ok() && warning.unwrap().ends_with("no, [hidden]"));
    assert_eq!(service.count("DELETE /v1/files/f1"), 1);

    let busy =
        |it: &Received, n| (it.line().starts_with("DELETE") && n == 0).then(|| reply("503", ""));
    let service = Service::with("yandex", busy).await;
    assert_eq!((service.call("").await.1, service.count("DELETE")), (None, 2));
}

#[tokio::test]
async fn after_a_failed_poll_the_next_try_asks_for_the_same_job() {
    for (status, body) in [("503", ""), ("404", ""), ("200", "<html>")] {
        let fault = move |it: &Received, n| {
            (it.line() == "GET /v1/transcriptions/j1" && n == 0).then(|| reply(status, body))
        };
        let service = Service::with("soniox", fault).await;
        let (engine, changes) = (service.engine(""), Arc::new(Mutex::new(Vec::new())));
        let seen = changes.clone();
        let job = engine
            .jobs()
            .unwrap()
            .open(RemoteJob::default(), move |it| seen.lock().unwrap().push(it));
        assert_eq!(try_at(&engine, &job).await.unwrap_err().ends, Ends::Try);
        assert!(job.can_resume().await);
        assert!(try_at(&engine, &job).await.unwrap().reported.resumed_job);
        job.delete().await;
        assert_eq!((service.count("POST"), service.count("DELETE")), (2, 2));
        let changes = changes.lock().unwrap();
        let steps = changes.iter().map(|it| (it.name().unwrap(), it.id.is_some(), it.deleted));
        assert_eq!(
            Vec::from_iter(steps),
            [("f1", false, false), ("f1", true, false), ("f1", true, true)]
        );
    }
}

#[tokio::test]
async fn a_deleted_job_is_not_taken_for_a_transcript() {
    let (_, deleted) = script("assemblyai").pop().unwrap();
    for (status, body) in [("200", deleted.as_str()), ("404", "")] {
        let engine = failing("assemblyai", "GET", status, body).await.engine("");
        let record = RemoteJob { id: Some("j1".into()), ..RemoteJob::default() };
        let job = engine.jobs().unwrap().open(record, drop);
        assert_eq!(try_at(&engine, &job).await.unwrap_err().ends, Ends::Try);
        assert!(!job.can_resume().await);
    }
}

#[tokio::test]
async fn a_call_that_is_given_up_before_its_job_is_named_still_deletes_it() {
    let (arrived, deleted) = (Arc::new(tokio::sync::Notify::new()), Arc::new(Mutex::new(false)));
    let given_up = Arc::new(tokio::sync::Notify::new());
    let shared = (arrived.clone(), given_up.clone(), deleted.clone());
    let address = listen(move |mut stream| {
        let (arrived, given_up, deleted) = shared.clone();
        async move {
            while let Some(request) = read_request(&mut stream).await {
                if request.line() == "POST /v2/jobs" {
                    arrived.notify_one();
                    given_up.notified().await;
                }
                *deleted.lock().unwrap() |= request.line() == "DELETE /v2/jobs/late?force=true";
                let answer = reply("200", r#"{"id": "late"}"#);
                tokio::io::AsyncWriteExt::write_all(&mut stream, &answer).await.unwrap();
            }
        }
    });
    let (engine, audio) = (engine(&format!("e=speechmatics:http://{}", address.await)), audio());
    tokio::select! {
        _ = transcribe(&engine, &audio) => panic!("the job has no name yet"),
        () = arrived.notified() => given_up.notify_one(),
    }
    assert!(finish(&engine).await.is_none() && *deleted.lock().unwrap());
}
