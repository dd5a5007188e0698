//! Serves the page, the items and their clips, and takes decisions.

use std::collections::VecDeque;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use asrmark_measure::Executor;
use asrmark_render::html;
use asrmark_summary::review::{Answer, Clip, Review};
use axum::body::Bytes;
use axum::extract::{self, Path, Query, Request};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde::Deserialize;

use super::guard::Guard;
use super::run_audio::RunAudio;
use super::state::{Estimate, State};
use super::{Listening, ReviewSettings, Standing, report_command, upcoming, warn_if_long};
use crate::jobs::serve::address_of;
use crate::{Error, Observer, Result};

/// The last item's, the current one's, the next one's and a second tab's.
const CLIPS_KEPT: usize = 4;
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("cross-origin-resource-policy", "same-origin"),
];

/// A clip's WAV file, made by whoever asks for it first.
type WavFile = Arc<OnceLock<Result<Bytes, String>>>;
type Refusal = (StatusCode, String);
type Shared = extract::State<Arc<Server>>;

struct Server {
    guard: Guard,
    review: Mutex<Review>,
    audio: RunAudio,
    /// By item, oldest first.
    wav_files: Mutex<VecDeque<(String, WavFile)>>,
    suspects_first: bool,
    report_command: String,
}

/// What the page wants next.
#[derive(Deserialize)]
struct Wanted {
    suspects: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Decision {
    item: String,
    /// `null` if the person cannot tell. It may not be left out.
    #[serde(deserialize_with = "Option::deserialize")]
    text: Option<String>,
}

pub fn loopback_address(listen: &str) -> Result<SocketAddr> {
    let address = address_of(listen)?;
    address.ip().is_loopback().then_some(address).ok_or_else(|| {
        Error::usage(format!(
            "other machines could reach {address}, and a review plays people's voices; listen on \
             127.0.0.1 and use a tunnel (ssh -L), or --export the items"
        ))
    })
}

pub fn serve(
    mut review: Review,
    audio: RunAudio,
    address: SocketAddr,
    settings: &ReviewSettings,
    observer: &dyn Observer,
    ready: impl FnOnce(&Listening) -> Result<()>,
) -> Result<Standing> {
    let unusable = |error| {
        Error::usage(format!("cannot listen on {address}: {error}; choose another --listen"))
    };
    let listener = TcpListener::bind(address).map_err(unusable)?;
    let first = upcoming(&mut review, 1, settings.suspects)?;
    warn_if_long(&first, observer);
    let server = Arc::new(Server {
        guard: Guard::with_new_token(),
        review: Mutex::new(review),
        audio,
        wav_files: Mutex::default(),
        suspects_first: settings.suspects,
        report_command: report_command(&settings.run),
    });
    // Audio that is gone is said here, and what the first request would wait for is done.
    first.iter().try_for_each(|clip| server.wav_file(clip).map(drop)).map_err(Error::input)?;
    server.state(&mut server.review(), &Wanted { suspects: None }, None)?;

    let go_on = || !observer.cancelled();
    let address = listener.local_addr().map_err(unusable)?;
    if go_on() {
        ready(&Listening { url: format!("http://{address}/?token={}", server.guard.token) })?;
        observer
            .note("Open that address in a browser. Each decision is saved at once; Ctrl-C ends.");
    }
    // Being stopped is how a server ends.
    let served = Executor::new(1).run(accept(server.clone(), listener), go_on);
    served.unwrap_or(Ok(())).map_err(unusable)?;
    Standing::of(&mut server.review(), &settings.run)
}

async fn accept(server: Arc<Server>, listener: TcpListener) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let page = async || {
        ([(header::CONTENT_SECURITY_POLICY, html::review::policy())], Html(html::review::page()))
    };
    let routes = Router::new()
        .route("/", get(page))
        .route("/next", get(next))
        .route("/decide", post(decide))
        .route("/undo", post(undo))
        .route("/clips/{item}", get(clip))
        .layer(from_fn_with_state(server.clone(), guarded))
        .with_state(server);
    axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await
}

async fn guarded(server: Shared, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let mut response = match server.guard.check(&head) {
        Ok(()) => next.run(Request::from_parts(head, body)).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn next(server: Shared, Query(wanted): Query<Wanted>) -> Result<Json<State>, Refusal> {
    blocking(move || server.state(&mut server.review(), &wanted, None).map_err(failed))
        .await
        .map(Json)
}

async fn decide(
    server: Shared,
    Query(wanted): Query<Wanted>,
    Json(Decision { item, text }): Json<Decision>,
) -> Result<Json<State>, Refusal> {
    let work = move || {
        let mut review = server.review();
        review.item(&item).ok_or_else(unknown_item)?;
        let answer = text.map_or(Answer::CannotTell, Answer::Text);
        let earlier = review.answer(&item);
        review.decide(&[(item.clone(), answer)]).map_err(failed)?;
        let replaced = earlier.is_some() && earlier != review.answer(&item);
        Ok(State { replaced, ..server.state(&mut review, &wanted, None).map_err(failed)? })
    };
    blocking(work).await.map(Json)
}

async fn undo(server: Shared, Query(wanted): Query<Wanted>) -> Result<Json<State>, Refusal> {
    let work = move || {
        let mut review = server.review();
        let nothing = || (StatusCode::CONFLICT, "There is nothing to undo.".into());
        let undone = review.undo().map_err(failed)?.ok_or_else(nothing)?;
        server.state(&mut review, &wanted, Some(undone)).map_err(failed)
    };
    blocking(work).await.map(Json)
}

/// `item` is only ever looked up among the run's items, and is never part of a path.
async fn clip(
    server: Shared,
    Path(item): Path<String>,
    head: HeaderMap,
) -> Result<Response, Refusal> {
    let work = move || {
        let clip = server.review().item(&item).ok_or_else(unknown_item)?;
        server.wav_file(&clip).map_err(failed)
    };
    let wav = blocking(work).await?;
    let kind = [(header::CONTENT_TYPE, "audio/wav"), (header::ACCEPT_RANGES, "bytes")];
    Ok(match asked_range(&head, wav.len()) {
        Some((first, last)) => {
            let range = [(header::CONTENT_RANGE, format!("bytes {first}-{last}/{}", wav.len()))];
            (StatusCode::PARTIAL_CONTENT, kind, range, wav.slice(first..=last)).into_response()
        }
        None => (kind, wav).into_response(),
    })
}

/// Browsers cannot seek without ranges, and ask only for `bytes=FIRST-[LAST]`. HTTP lets a server
/// answer any other form with the whole.
fn asked_range(head: &HeaderMap, length: usize) -> Option<(usize, usize)> {
    let range = head.get(header::RANGE)?.to_str().ok()?.strip_prefix("bytes=")?;
    let (first, last) = range.split_once('-')?;
    let last = if last.is_empty() { length } else { last.parse().ok()? };
    Some((first.parse().ok()?, last.min(length - 1))).filter(|(first, last)| first <= last)
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}

fn failed(error: impl ToString) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
}

fn unknown_item() -> Refusal {
    (StatusCode::NOT_FOUND, "This run has no such item.".into())
}

impl Server {
    fn review(&self) -> MutexGuard<'_, Review> {
        self.review.lock().expect("no holder panics")
    }

    /// With `shown` as its item, or else the next one.
    fn state(
        self: &Arc<Self>,
        review: &mut Review,
        wanted: &Wanted,
        shown: Option<Clip>,
    ) -> Result<State> {
        let clips = upcoming(review, 2, wanted.suspects.unwrap_or(self.suspects_first))?;
        let progress = review.progress().map_err(Error::journal)?;
        // A clip from late in a long MP3 takes seconds to decode, so it is begun an item ahead.
        if let Some(ahead) = clips.get(1).cloned() {
            let server = self.clone();
            std::thread::spawn(move || server.wav_file(&ahead));
        }
        Ok(State {
            item: shown.as_ref().or(clips.first()).map(Into::into),
            checked: progress.items,
            decided: progress.decided,
            obstacle: super::state::obstacle(&progress),
            items_remaining: progress.items_remaining,
            items_unchecked: progress.total_items.saturating_sub(progress.items),
            has_suspects: !review.suspects(1).map_err(Error::journal)?.is_empty(),
            estimate: Estimate::of(&progress),
            report_command: self.report_command.clone(),
            replaced: false,
        })
    }

    fn wav_file(&self, clip: &Clip) -> Result<Bytes, String> {
        let kept = || self.wav_files.lock().expect("no holder panics");
        let mut files = kept();
        let found = files.iter().position(|(id, _)| *id == clip.id).and_then(|at| files.remove(at));
        let file = found.map(|(_, file)| file).unwrap_or_default();
        files.push_back((clip.id.clone(), file.clone()));
        if files.len() > CLIPS_KEPT {
            files.pop_front();
        }
        drop(files);
        let made = file.get_or_init(|| {
            let files = self.audio.wav_files(std::slice::from_ref(clip), &|_, _| true);
            files.map(|mut files| files.remove(0).into()).map_err(|error| error.to_string())
        });
        // The user may put a missing file back.
        made.clone().inspect_err(|_| kept().retain(|(id, _)| *id != clip.id))
    }
}
