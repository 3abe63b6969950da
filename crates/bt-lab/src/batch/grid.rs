//! Long jobs side by side.

use std::sync::{Mutex, mpsc};

use bt_evolve::Error;

use crate::progress::Progress;

/// Fills in the results that are missing. Each thread takes whole jobs, as a search often has too few
/// trials at a time for several.
pub(crate) fn complete<T: Send>(
    mut results: Vec<Option<T>>,
    threads: usize,
    work: impl Fn(usize) -> Result<T, Error> + Sync,
    label: impl Fn(usize) -> String,
) -> Result<Vec<T>, Error> {
    let open = Vec::from_iter((0..results.len()).filter(|&index| results[index].is_none()));
    let (mut done, threads) = (results.len() - open.len(), threads.min(open.len()));
    let (mut progress, open) =
        (Progress::new("result", done, results.len()), Mutex::new(open.into_iter()));
    std::thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads) {
            let (next, work) = (|| open.lock().ok()?.next(), &work);
            // After an error nobody listens any more, which ends the other threads too.
            scope.spawn(move || {
                std::iter::from_fn(next).all(|index| sender.send((index, work(index))).is_ok())
            });
        }
        for (index, result) in finished {
            (results[index], done) = (Some(result?), done + 1);
            progress.show(done, &label(index));
        }
        Ok(results.into_iter().flatten().collect())
    })
}
