use std::process::ExitCode;

/// With the system's allocator, page faults and small allocations take a third of a large `score`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(asrmark::main(std::env::args_os()))
}
