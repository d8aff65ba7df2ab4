//! The `navbake` command.

fn main() -> std::process::ExitCode {
    navbake_cli::commands::main()
}
