use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(asrmark::main(std::env::args_os()))
}
