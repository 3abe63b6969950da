//! btlab's commands for the heroes.

fn main() -> std::process::ExitCode {
    bt_lab::Lab::<heroes::Kingdom>::new()
        .with_default(&["eval", "--report", "runs/heroes.html"])
        .main()
}
