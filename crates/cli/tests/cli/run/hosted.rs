//! A hosted job is paid for once and deleted, however its run ends. The service imitates Soniox.

use std::collections::BTreeSet;
use std::process::{Child, Stdio};

use super::survival::wait_until;
use super::*;

#[derive(Default)]
struct State {
    /// Of files and jobs.
    held: BTreeSet<String>,
    files: usize,
    jobs: usize,
    polls: usize,
    /// Jobs with a number from this on do not end.
    stuck_from: Option<usize>,
    /// The number of a poll that gets status 503.
    failing_poll: Option<usize>,
    refuses_deletion: bool,
}

impl State {
    fn answer(&mut self, method: &str, path: &str) -> (u16, Value) {
        let name = path.split('/').nth(3).unwrap_or_default();
        match method {
            "POST" => {
                let is_file = path == "/v1/files";
                let count = if is_file { &mut self.files } else { &mut self.jobs };
                let id = format!("{}{count}", if is_file { "f" } else { "j" });
                *count += 1;
                self.held.insert(id.clone());
                (201, json!({ "id": id }))
            }
            _ if !self.held.contains(name) => (404, json!({})),
            "DELETE" if self.refuses_deletion => (400, json!("not now")),
            "DELETE" => (200, self.held.remove(name).into()),
            _ if path.ends_with("/transcript") => right(),
            _ => {
                self.polls += 1;
                let is_stuck = self.stuck_from.is_some_and(|it| it <= name[1..].parse().unwrap());
                let status = if self.failing_poll == Some(self.polls - 1) { 503 } else { 200 };
                (status, json!({"status": if is_stuck { "processing" } else { "completed" }}))
            }
        }
    }
}

struct Service {
    flags: String,
    state: Arc<Mutex<State>>,
}

impl Service {
    fn start(state: State) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let engine = format!("a=soniox:http://{},poll_s=0.01", listener.local_addr().unwrap());
        let flags = format!("--warmup 0 --engine {engine},price_per_hour=3600");
        let service = Self { flags, state: Arc::new(Mutex::new(state)) };
        let state = service.state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                std::thread::spawn(move || serve(stream, &state));
            }
        });
        service
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Starts a run, and waits until its first job is on record and has been polled.
    fn stuck_run(&self, scratch: &Scratch) -> Child {
        self.state().stuck_from = Some(0);
        let mut command = scratch.command();
        command.args(arguments(&self.flags)).stdout(Stdio::null()).stderr(Stdio::piped());
        let run = command.spawn().unwrap();
        wait_until(|| self.state().polls > 0 && lines(scratch, "job").len() == 2);
        run
    }
}

fn serve(stream: TcpStream, state: &Mutex<State>) -> Option<()> {
    let mut stream = BufReader::new(stream);
    let head = (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = Vec::from_iter(head);
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    stream.read_exact(&mut vec![0; length.unwrap_or(0)]).ok()?;
    let mut line = head.first()?.split(' ');
    let (status, body) = state.lock().unwrap().answer(line.next()?, line.next()?);
    write!(stream.get_mut(), "HTTP/1.1 {status} X\r\nConnection: close\r\n\r\n{body}").ok()
}

fn notes(summary: &Value) -> String {
    summary["notes"].to_string()
}

#[test]
fn a_retry_after_a_failed_poll_pays_nothing_and_has_no_time() {
    let scratch = scratch_with(&[1000; 3]);
    let service = Service::start(State { failing_poll: Some(1), ..State::default() });
    let summary = run(&scratch, &service.flags).exits(0).json();
    assert!(service.state().held.is_empty());
    let engine = &summary["engines"][0];
    assert_eq!((service.state().jobs, &engine["cost"]["run"]), (3, &json!(3.0)));
    assert_eq!(engine["timing"]["request"]["files"], 2, "{}", engine["timing"]);
    assert!(engine["time_parts"]["poll_wait_ms"].as_f64().unwrap() >= 10.0);
    assert!(
        notes(&summary).contains("leave out 1 result") && notes(&summary).contains("is polled")
    );
}

#[test]
fn a_killed_run_resumes_its_job_even_with_no_funds_left() {
    let (scratch, service) = (scratch_with(&[1000]), Service::start(State::default()));
    let mut killed = service.stuck_run(&scratch);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert!(notes(&scratch.run(["report", "out", "--json"]).json()).contains("1 upload (j0)"));

    service.state().stuck_from = None;
    let summary = run(&scratch, &format!("{} --max-cost 1", service.flags)).exits(0).json();
    let engine = &summary["engines"][0];
    assert_eq!((service.state().files, &engine["cost"]["run"]), (1, &json!(1.0)));
    assert!(engine["timing"]["request"].is_null() && service.state().held.is_empty());
    assert!(!notes(&summary).contains("upload"));
}

#[test]
fn a_job_that_has_expired_or_had_other_settings_is_begun_anew() {
    for option in ["", ",model=other"] {
        let (scratch, service) = (scratch_with(&[1000]), Service::start(State::default()));
        let mut killed = service.stuck_run(&scratch);
        killed.kill().and_then(|()| killed.wait()).unwrap();
        service.state().stuck_from = None;
        service.state().held.retain(|_| !option.is_empty());
        let summary =
            run(&scratch, &format!("{}{option} --retries 0", service.flags)).exits(0).json();
        assert_eq!((service.state().jobs, &summary["engines"][0]["cost"]["run"]), (2, &json!(2.0)));
        assert!(service.state().held.is_empty());
    }
}

#[test]
fn uploads_are_deleted_after_time_outs_and_live_turns() {
    let scratch = scratch_with(&[100; 2]);
    let service = Service::start(State { stuck_from: Some(0), ..State::default() });
    run(&scratch, &format!("{} --timeout 0.3 --retries 1", service.flags)).exits(1);
    assert!(service.state().held.is_empty());
    assert_eq!((service.state().jobs, lines(&scratch, "attempt").len()), (2, 4));

    service.state().stuck_from = None;
    let live = format!("live --corpus c --out calls --json {}", service.flags);
    assert!(!notes(&scratch.run(live.split(' ')).exits(0).json()).contains("upload"));
    assert!(service.state().jobs >= 4 && service.state().held.is_empty());
}

#[test]
fn an_interrupt_deletes_the_job_or_says_that_it_could_not() {
    for refuses_deletion in [false, true] {
        let scratch = scratch_with(&[100]);
        let service = Service::start(State { refuses_deletion, ..State::default() });
        let interrupted = service.stuck_run(&scratch);
        // SAFETY: `kill` touches no memory.
        assert_eq!(unsafe { libc::kill(interrupted.id() as i32, libc::SIGINT) }, 0);
        let said = String::from_utf8(interrupted.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(said.contains("could not be deleted: status 400"), refuses_deletion, "{said}");
        assert_eq!(service.state().held.is_empty(), !refuses_deletion);
        assert_eq!(lines(&scratch, "job")[2]["deleted"].is_null(), refuses_deletion);
    }
}

#[test]
fn what_could_not_be_deleted_is_in_the_report_until_a_resume_deletes_it() {
    let scratch = scratch_with(&[100; 2]);
    let service = Service::start(State { refuses_deletion: true, ..State::default() });
    let summary = run(&scratch, &service.flags).exits(0).json();
    assert!(notes(&summary).contains("2 uploads (j0, j1), not deleted: status 400"));
    service.state().refuses_deletion = false;
    assert!(!notes(&run(&scratch, &service.flags).exits(0).json()).contains("upload"));
    assert!(service.state().held.is_empty());
}
