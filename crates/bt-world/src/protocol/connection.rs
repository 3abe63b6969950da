//! The game's end of the protocol.

use std::io::{BufReader, ErrorKind, Write};
use std::net::TcpStream;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::answer::answer_line;
use super::handshake::{Welcome, hello_line, read_welcome};
use super::order::read_trial;
use super::{ADDRESS_VARIABLE, Declaration, SECRET_VARIABLE, read_line};
use crate::{Description, Failure, Outcome, Trial, TrialId, World};

/// Plays trials for the btlab that has started this program by its `world.command`, until btlab needs no more. It
/// declares the world's roles and cases, so the experiment need not list them. A panic fails its trial.
///
/// ```no_run
/// # fn example(my_game: impl bt_world::World) -> Result<(), bt_world::Failure> {
/// bt_world::serve(&my_game)
/// # }
/// ```
pub fn serve(world: &(impl World + ?Sized)) -> Result<(), Failure> {
    let own = world.describe();
    let Some(mut connection) = Connection::open(&Declaration::from(&own))? else { return Ok(()) };
    connection.description = own;
    while let Some(trial) = connection.ask()? {
        connection.tell(trial.id(), Failure::catch(|| world.play(&trial)))?;
    }
    Ok(())
}

/// A connection to the btlab that has started this program, for a game that keeps its own loop or reads settings.
///
/// ```no_run
/// # use bt_world::{Failure, Tally, protocol::{Connection, Declaration}};
/// # fn main() -> Result<(), Failure> {
/// let Some(mut btlab) = Connection::open(&Declaration::default())? else { return Ok(()) };
/// while let Some(trial) = btlab.ask()? {
///     let (id, mut tally) = (trial.id(), Tally::new(btlab.description(), trial)?);
///     tally.add(("agent", 0), "reward", 1.0)?; // A real game plays many frames here.
///     btlab.tell(id, Ok(tally.finish()))?;
/// }
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Connection {
    stream: BufReader<TcpStream>,
    description: Description,
    settings: Value,
}

impl Connection {
    /// Connects to the address in the environment, and waits for btlab's welcome. It returns `None` if btlab has
    /// only wanted the declaration. The program should then end.
    pub fn open(declaration: &Declaration) -> Result<Option<Self>, Failure> {
        let [Ok(address), Ok(secret)] = [ADDRESS_VARIABLE, SECRET_VARIABLE].map(std::env::var)
        else {
            return Err(Failure::new(
                "this program plays trials for btlab, which must start it: name it in an experiment's \
                `world.command`, and run `btlab doctor` or `btlab evolve`",
            ));
        };
        let unreachable = |cause| Failure::new(format!("cannot reach btlab at {address}: {cause}"));
        let mut stream = TcpStream::connect(&address).map_err(unreachable)?;
        stream.set_nodelay(true)?;
        stream.write_all(format!("{secret}\n{}", hello_line(declaration)?).as_bytes())?;
        let mut stream = BufReader::new(stream);
        let Some(line) = receive(&mut stream)? else { return Ok(None) };
        let Welcome { world, game } = read_welcome(&line)?;
        Ok(Some(Self { stream, description: world.description()?, settings: game }))
    }

    /// The game as the experiment describes it. A [`Tally`](crate::Tally) needs this.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Reads the experiment's table `[world.game]`.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        T::deserialize(&self.settings)
            .map_err(|cause| Failure::new(format!("in `world.game`: {cause}")))
    }

    /// Waits for the next trial, which comes only after the last one has been [told](Self::tell). It returns `None`
    /// when btlab needs no more, and the program should then end.
    pub fn ask(&mut self) -> Result<Option<Trial>, Failure> {
        receive(&mut self.stream)?.map(|line| read_trial(&line)).transpose()
    }

    /// Sends a trial's outcome. After a failure, btlab ends this program and starts it again.
    pub fn tell(&mut self, id: TrialId, played: Result<Outcome, Failure>) -> Result<(), Failure> {
        Ok(self
            .stream
            .get_mut()
            .write_all(answer_line(&self.description, id, played)?.as_bytes())?)
    }
}

/// Returns `None` if btlab has closed the connection.
fn receive(stream: &mut BufReader<TcpStream>) -> Result<Option<Vec<u8>>, Failure> {
    let mut line = Vec::new();
    match read_line(stream, &mut line) {
        Err(cause)
            if matches!(cause.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset) =>
        {
            Ok(None)
        }
        read => Ok(read.map(|()| Some(line))?),
    }
}
