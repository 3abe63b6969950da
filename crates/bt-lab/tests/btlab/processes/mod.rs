//! Games in another process.

mod commands;
mod doctor;
mod failures;
mod game;

use std::process::Command;

use serde_json::{Value, json};

use crate::{Lab, finish};

/// The keys that save the game from declaring itself.
const LISTED: &str = "nodes = 'nodes.kdl'\nmeasures = ['strokes']";

/// A lab with the rower's project in the folder `boat`. `world` has further keys of `[world]`.
fn boat(world: &str) -> Lab {
    let (lab, program) = (Lab::new(), std::env::current_exe().unwrap());
    let command = json!([&[program.to_str().unwrap()][..], &game::ARGUMENTS].concat());
    let evolution = "start = 'start.kdl'\ntrials = 150\nfinal_trials = 4\nreport_trials = 2";
    let fitness = "strokes = 1\nsize = -0.1";
    lab.write("boat/experiment.toml", &format!("[world]\ncommand = {command}\n{world}\n[evolution]\n{evolution}\n[fitness]\n{fitness}\n"));
    lab.write("boat/nodes.kdl", game::NODES);
    lab.write("boat/start.kdl", "sequence { row }");
    lab
}

impl Lab {
    fn in_mood(&self, mood: &str, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        command.env("MOOD", mood);
        command
    }

    /// Returns the JSON of a command that must succeed with the game in a mood.
    #[track_caller]
    fn json_in_mood(&self, mood: &str, arguments: &str) -> Value {
        let [json, _] = finish(&mut self.in_mood(mood, &format!("{arguments} --json")), 0);
        serde_json::from_str(&json).unwrap()
    }

    /// Returns stderr of a command that must fail with the game in a mood.
    #[track_caller]
    fn error_in_mood(&self, mood: &str, arguments: &str) -> String {
        let [_, error] = finish(&mut self.in_mood(mood, arguments), 1);
        error
    }

    /// The ids of all processes that the game has been or has started.
    fn processes(&self) -> Vec<String> {
        let list = std::fs::read_to_string(self.path("boat/processes")).unwrap_or_default();
        list.lines().map(str::to_owned).collect()
    }

    /// Those that are still running. One that has ended may wait for its parent as a zombie.
    fn survivors(&self) -> Vec<String> {
        let is_running = |id: &String| {
            let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
            !state.is_empty() && !state.trim_ascii().starts_with(b"Z")
        };
        self.processes().into_iter().filter(is_running).collect()
    }

    fn results(&self, run: &str) -> [String; 2] {
        ["best.kdl", "generations.csv"].map(|name| self.read(&format!("{run}/{name}")))
    }
}
