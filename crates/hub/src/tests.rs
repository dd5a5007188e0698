use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::{fs, thread};

use sha2::{Digest, Sha256};

use super::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const GO_ON: Progress = &|_, _| true;

/// Gives each answer once, and hands back the requests' heads.
fn serve(answers: Vec<String>) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = channel();
    thread::spawn(move || {
        for answer in answers {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let _ = sender.send(head.join("\n"));
            stream.write_all(answer.as_bytes()).unwrap();
        }
    });
    (url, requests)
}

fn answer(status: u16, headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}content-length: {length}\r\n\r\n{body}"
    )
}

/// The answers to `HEAD` and to `GET`.
fn file_answers(etag: &str, body: &str) -> Vec<String> {
    let described = format!("x-repo-commit: {COMMIT}\r\netag: \"{etag}\"\r\n");
    vec![answer(200, &described, ""), answer(200, "", body)]
}

fn busy() -> String {
    answer(429, "retry-after: 0\r\n", "")
}

fn sha256(body: &str) -> String {
    hex::encode(Sha256::digest(body))
}

fn repo(name: &str, cache: &Path, endpoint: &str, offline: bool) -> Repo {
    let (cache, endpoint) = (cache.to_owned(), endpoint.to_owned());
    Repo::with_settings(name, Settings { cache, endpoint, token: Some("secret".into()), offline })
        .unwrap()
}

#[test]
fn a_download_lands_in_the_shared_layout_and_then_works_offline() {
    let cache = tempfile::tempdir().unwrap();
    let (hub, requests) = serve([file_answers("abc", "one"), file_answers("def", "two")].concat());
    let online = repo("me/model", cache.path(), &hub, false);
    let fetched = online.fetch("deep/a.json", GO_ON).unwrap();
    online.fetch("b.json", GO_ON).unwrap();

    let folder = cache.path().join("models--me--model");
    assert_eq!(fetched.path, folder.join("snapshots").join(COMMIT).join("deep/a.json"));
    assert_eq!(fs::read_to_string(&fetched.path).unwrap(), "one");
    assert_eq!(fs::read_to_string(folder.join("refs/main")).unwrap(), COMMIT);
    assert!(requests.recv().unwrap().starts_with("HEAD /me/model/resolve/main/deep/a.json "));
    assert_eq!(requests.iter().filter(|head| head.contains(COMMIT)).count(), 3);

    let offline = repo(&format!("me/model@{COMMIT}"), cache.path(), &hub, true);
    assert_eq!(offline.fetch("deep/a.json", GO_ON).unwrap(), fetched);
    assert!(offline.fetch("c.json", GO_ON).unwrap_err().to_string().contains("HF_HUB_OFFLINE"));
}

#[test]
fn the_token_goes_to_the_hub_and_not_where_it_redirects() {
    let cache = tempfile::tempdir().unwrap();
    let (storage, storage_requests) = serve(vec![answer(200, "etag: \"other\"\r\n", "weights")]);
    let linked = format!(
        "location: {storage}/blob\r\nx-repo-commit: {COMMIT}\r\nx-linked-etag: \"{}\"\r\n",
        sha256("weights")
    );
    let renamed = answer(307, "location: /new/name/resolve/main/w\r\n", "");
    let (hub, hub_requests) =
        serve(vec![renamed, answer(302, &linked, ""), answer(302, &linked, "")]);

    let fetched = repo("me/model", cache.path(), &hub, false).fetch("w", GO_ON).unwrap();

    assert_eq!(fs::read_to_string(fetched.path).unwrap(), "weights");
    assert_eq!(hub_requests.iter().filter(|head| head.contains("Bearer secret")).count(), 3);
    assert!(!storage_requests.recv().unwrap().contains("secret"));
}

#[test]
fn a_bad_or_cancelled_download_leaves_nothing() {
    let whole = file_answers("abc", "weights");
    let cases: [(Vec<String>, Progress, &str); 4] = [
        (
            [vec![whole[0].clone(), whole[1].replace("weights", "wei")], vec![busy(); 6]].concat(),
            GO_ON,
            "HTTP 429",
        ),
        (file_answers(&sha256("weights"), "changed"), GO_ON, "SHA-256"),
        (file_answers("../../escape", "weights"), GO_ON, "not a hub's"),
        (whole, &|_, _| false, "cancelled"),
    ];
    for (answers, progress, expected) in cases {
        let cache = tempfile::tempdir().unwrap();
        let repo = repo("me/model", cache.path(), &serve(answers).0, false);
        let error = repo.fetch("w", progress).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
        assert_eq!(repo.cached("w"), None);
        let blobs = fs::read_dir(cache.path().join("models--me--model/blobs"));
        assert_eq!(blobs.map_or(0, Iterator::count), 0);
    }
}

#[test]
fn a_busy_hub_is_asked_again_and_a_cut_download_goes_on() {
    let whole = file_answers(&sha256("weights"), "weights");
    let limited = answer(429, "ratelimit: \"resolvers\";r=0;t=0\r\n", "");
    let (start, cut) = ([busy(), limited, whole[0].clone()], whole[1].replace("weights", "wei"));
    for rest in [answer(206, "content-range: bytes 3-6/7\r\n", "ghts"), whole[1].clone()] {
        let cache = tempfile::tempdir().unwrap();
        let (hub, requests) = serve([&start[..], &[cut.clone(), rest]].concat());
        let fetched = repo("me/model", cache.path(), &hub, false).fetch("w", GO_ON).unwrap();
        assert_eq!(fs::read_to_string(fetched.path).unwrap(), "weights");
        assert!(requests.iter().last().unwrap().contains("range: bytes=3-"));
    }
}

#[test]
fn only_an_absence_that_the_hub_states_is_remembered() {
    let stated = format!("x-error-code: EntryNotFound\r\nx-repo-commit: {COMMIT}\r\n");
    for (headers, is_remembered) in [(stated.as_str(), true), ("", false)] {
        let cache = tempfile::tempdir().unwrap();
        let (hub, _) = serve([file_answers("abc", "{}"), vec![answer(404, headers, "")]].concat());
        let online = repo("me/model", cache.path(), &hub, false);
        online.fetch("config.json", GO_ON).unwrap();
        assert_eq!(online.fetch_optional("extra.json", GO_ON).unwrap(), None);
        assert_eq!(cache.path().join("models--me--model/.no_exist").exists(), is_remembered);
        let offline = repo("me/model", cache.path(), &hub, true);
        assert_eq!(offline.fetch_optional("extra.json", GO_ON).is_ok(), is_remembered);
    }
}

#[test]
fn names_cannot_leave_the_cache() {
    for name in ["tiny", "../x", "a/b/c", "a/b@../..", "a/b@", "/a", "a/b?x"] {
        assert!(matches!(Repo::new(name), Err(Error::BadName(_))), "{name}");
    }
    let cache = tempfile::tempdir().unwrap();
    let error = repo("a/b", cache.path(), "", true).fetch("../../x", GO_ON).unwrap_err();
    assert!(error.to_string().contains("outside"));
}
