//! btlab's commands for the guards.

fn main() -> std::process::ExitCode {
    bt_lab::Lab::<guards::Castle>::new()
        .with_default(&["eval", "--report", "runs/guards.html"])
        .main()
}
