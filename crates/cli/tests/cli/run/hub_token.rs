//! Which token a download carries.

use super::*;

#[test]
fn the_saved_token_is_held_back_when_implicit_tokens_are_switched_off() {
    for (switch, sent) in [("0", true), ("1", false), ("True", false)] {
        let (scratch, hub) = (scratch_with(&[20]), TcpListener::bind("127.0.0.1:0").unwrap());
        scratch.write("hf/token", "saved-token\n");
        let mut command = scratch.command();
        command.args(arguments("--engine a=whisper:me/model")).env_clear();
        command.env("HF_HOME", scratch.path("hf")).env("HF_HUB_DISABLE_IMPLICIT_TOKEN", switch);
        command.env("HF_ENDPOINT", format!("http://{}", hub.local_addr().unwrap()));
        let mut run = command.stderr(std::process::Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(hub.accept().unwrap().0).lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
        run.kill().and_then(|()| run.wait()).unwrap();
        assert!(head.contains("me/model") && head.contains("saved-token") == sent, "{head}");
    }
}
