//! The `btlab` command, on the survival game.

fn main() -> std::process::ExitCode {
    bt_lab::main::<survival_sim::Survival>()
}
