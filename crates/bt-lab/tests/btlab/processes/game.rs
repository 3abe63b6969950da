//! The game of these tests, which is the test program itself. It speaks the protocol by hand, as docs/protocol.md
//! tells a stranger to, and misbehaves as the variable `MOOD` says.
//!
//! A rower gains a stroke for each `row` node, up to three. `splash` is the node that some moods cannot bear.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, exit};
use std::time::Duration;
use std::{env, fs, thread};

use bt_lab::evolve::chromosome::runtime::{Agent, Game, Status};
use bt_lab::evolve::chromosome::{Library, compile};
use bt_lab::evolve::{Description, Failure, Outcome, Role, Trial, Watch, World, serve};
use serde_json::{Value, json};

pub(super) const NODES: &str =
    "action row; action nap; action splash; mapped { sequence; row; nap; splash }";

/// The arguments that make the test program run only [`main`].
pub(super) const ARGUMENTS: [&str; 3] = ["--exact", "processes::game::main", "--nocapture"];

/// Started by btlab, this is the game. Started as a test, it shows what a game says that is started by hand.
#[test]
fn main() {
    let Ok(address) = env::var("BTLAB_ADDRESS") else {
        return crate::assert_says(&serve(&River).unwrap_err().to_string(), &["`world.command`"]);
    };
    let (mood, secret) = (env::var("MOOD").unwrap_or_default(), env::var("BTLAB_SECRET").unwrap());
    note_process(std::process::id());
    println!("the rower is in the mood `{mood}`");
    let lock = fs::File::create("lock").unwrap();
    match &*mood {
        "rust" => return serve(&River).unwrap(),
        "absent" => hang(),
        "single" if lock.try_lock().is_err() => exit(3),
        _ => {}
    }
    // Another program may connect first, and say nothing or the wrong thing.
    let mut strangers = [(); 2].map(|()| TcpStream::connect(&address).unwrap());
    writeln!(strangers[1], "{}", "0".repeat(secret.len())).unwrap();
    let mut link = TcpStream::connect(&address).unwrap();
    writeln!(link, "{secret}").unwrap();
    if mood == "mute" {
        hang();
    }
    let (version, world) = (
        if mood == "future" { 7 } else { 1 },
        json!({ "nodes": NODES, "measures": ["strokes", "fish"] }),
    );
    writeln!(link, "{}", json!({ "hello": { "version": version, "world": world } })).unwrap();
    let lines = BufReader::new(link.try_clone().unwrap()).lines().map_while(Result::ok);
    let mut messages = lines.map(|line| serde_json::from_str::<Value>(&line).unwrap());
    let Some(welcome) = messages.next() else { return };
    let current = welcome["welcome"]["game"]["current"].as_f64().unwrap_or(0.0);
    for (played, message) in messages.enumerate() {
        link.write_all((answer(&message["trial"], &mood, played, current) + "\n").as_bytes())
            .unwrap();
    }
}

fn answer(trial: &Value, mood: &str, played: usize, current: f64) -> String {
    let (id, tree) = (&trial["id"], trial["casts"][0]["trees"][0].to_string());
    assert!(trial["compiled"]["agent"][0].as_str().unwrap().starts_with("QlRS"));
    let mut luck = (trial["seed32"].as_u64().unwrap() % 1000) as f64 / 1000.0;
    let mut outcome = json!({ "id": id, "agent_steps": 1 });
    match (mood, tree.contains("splash")) {
        ("broken", _) | ("crashes", true) => {
            eprintln!("man overboard in trial {id} \u{1b}[31m\u{2028}");
            exit(9)
        }
        ("hangs", true) => hang(),
        ("babbles", true) => return "{\"outcome\": glub".to_owned(),
        ("misspells", _) => {
            return json!({ "outcome": { "id": id, "measures": { "agent": [{ "stokes": 1 }] } } })
                .to_string();
        }
        ("miscounts", _) => {
            return json!({ "outcome": { "id": id, "measures": { "agent": [] } } }).to_string();
        }
        ("jinxed", _) if trial["seed"] == 13 => exit(13),
        ("miscovers", _) => outcome["coverage"] = json!({ "agent": [[1]] }),
        ("rewinds", _) => {
            outcome["replay"] = json!({ "size": [9, 9], "frame_seconds": -1, "frames": 1, "scenery": [], "actors": [] });
        }
        ("refuses", true) => {
            return json!({ "failure": { "id": id, "cause": "too wet" } }).to_string();
        }
        ("mortal", _) if played == 3 + std::process::id() as usize % 11 => kill(std::process::id()),
        ("parent", _) => {
            note_process(Command::new("sleep").arg("600").spawn().unwrap().id());
            fs::write("hanging", "").unwrap();
            hang()
        }
        ("unseeded", _) => luck = 0.0,
        ("forgetful", _) => luck += played as f64 + f64::from(std::process::id()),
        _ => {}
    }
    if let Some(megabytes) = mood.strip_prefix("films ").filter(|_| trial["replay"] == true) {
        let text = "w".repeat(megabytes.parse::<usize>().unwrap() * 1_000_000) + "!";
        let sign = json!([{ "form": { "kind": "text", "text": text }, "color": "red", "is_placed": true }, [5, 5]]);
        outcome["replay"] = json!({ "size": [10, 10], "frame_seconds": 1, "frames": 1, "scenery": [sign], "actors": [] });
    }
    let strokes = tree.matches("\"row\"").count().min(3) as f64 + luck + current;
    outcome["measures"] = json!({ "agent": [{ "strokes": strokes, "fish": 0 }] });
    json!({ "outcome": outcome }).to_string()
}

/// Lists a process in the game's folder.
fn note_process(id: u32) {
    let mut list = fs::File::options().create(true).append(true).open("processes").unwrap();
    list.write_all(format!("{id}\n").as_bytes()).unwrap();
}

fn hang() -> ! {
    thread::sleep(Duration::from_secs(600));
    exit(0)
}

fn kill(id: u32) -> ! {
    Command::new("sh").args(["-c", &format!("kill -9 {id}")]).status().unwrap();
    hang()
}

/// The same game through `serve`, with a tree that really runs. `nap` always fails.
struct River;

struct Rower(f64);

impl Game for Rower {
    type Node = String;
    type Memory = ();

    fn now(&self) -> u64 {
        0
    }

    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, _: &String) -> bool {
        false
    }

    fn tick(&mut self, action: &String, (): &mut ()) -> Status {
        self.0 += f64::from(action == "row");
        if action == "nap" { Status::Failure } else { Status::Success }
    }
}

impl World for River {
    fn describe(&self) -> Description {
        let nodes = format!("{NODES}; condition is_dry; mapped {{ guard is_dry not=#true }}");
        Description::new(Role::new(
            "rower",
            2,
            nodes.parse().unwrap(),
            ["fish", "strokes"].into_iter().collect(),
        ))
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let library: Library = self.describe().role().library().clone();
        let trees = trial.casts()[0]
            .compile(|tree| compile(tree, &library, |call| Ok(call.name().to_owned())))?;
        let (mut watch, luck) = (Watch::new(trial, || None), f64::from(trial.seed32() % 10) / 10.0);
        let records = Vec::from_iter(trees.iter().enumerate().map(|(index, tree)| {
            let mut rower = Rower(0.0);
            watch.tick(("rower", index), &mut Agent::new(tree), &mut rower);
            [0.0, rower.0.min(3.0) + luck]
        }));
        Ok(watch.finish(Outcome::new(2).with_records("rower", records)))
    }
}
