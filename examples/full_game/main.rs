//! The complete game. `cargo run --example full_game -- --help` lists what else it does.

fn main() -> std::process::ExitCode {
    wwm_game::run()
}
