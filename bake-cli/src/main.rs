//! The `navbake` command.

fn main() -> std::process::ExitCode {
    #[cfg(unix)]
    exit_instead_of_aborting();
    navbake_cli::commands::main()
}

/// When an allocation fails, Rust says so and aborts. A level too large for the memory is bad input and
/// no crash, so that ends with exit code 2, and without a core dump of all that memory.
#[cfg(unix)]
fn exit_instead_of_aborting() {
    let always = std::sync::Arc::new(true.into());
    _ = signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGABRT, 2, always);
}
