//! The `vivify` program: a command if one is given, and otherwise the window.

fn main() -> std::process::ExitCode {
    vivify::main()
}
