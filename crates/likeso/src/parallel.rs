//! Work on all cores, with results in order and in flat memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::{Error, Result};

/// How many jobs for each thread may be started and not yet taken.
const JOBS_AHEAD: usize = 3;

/// Runs `work` on each job, and gives the results to `take` in the jobs' order, until `take` fails.
///
/// A single job starts no thread. `LIKESO_THREADS` sets the number of threads, which is otherwise
/// the number of cores. Every thread reads, works and takes in turn, so none is idle while there is
/// work, and a chunk tends to stay in one core's cache.
pub fn in_order<J: Send, T: Send>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> T + Sync,
    mut take: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let mut jobs = jobs.fuse().peekable();
    if jobs.size_hint().0 < 2 {
        let Some(first) = jobs.next() else { return Ok(()) };
        take(work(first))?;
        if jobs.peek().is_none() {
            return Ok(());
        }
    }
    keep_freed_memory();
    let threads = threads();
    let line = Line {
        jobs: Mutex::new(jobs.enumerate()),
        take: Mutex::new(take),
        queue: Mutex::new(Queue { done: BTreeMap::new(), next: 0, open: 0, stopped: false, error: None }),
        room: Condvar::new(),
        most_open: threads * JOBS_AHEAD,
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || line.serve(&work));
        }
        line.serve(&work);
    });
    lock(&line.queue).error.take().map_or(Ok(()), Err)
}

/// glibc hands large freed blocks back to the system, so each chunk's buffers would be paged in anew.
/// Once it has freed a block of this size, it keeps smaller ones (M_MMAP_THRESHOLD in mallopt(3)).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

fn threads() -> usize {
    let asked = std::env::var("LIKESO_THREADS").ok().and_then(|text| text.parse().ok());
    asked.or_else(|| thread::available_parallelism().ok().map(usize::from)).unwrap_or(1).clamp(1, 256)
}

/// Locks a mutex. A panic elsewhere is reported by the thread that had it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Line<I, F, T> {
    jobs: Mutex<I>,
    take: Mutex<F>,
    queue: Mutex<Queue<T>>,
    room: Condvar,
    most_open: usize,
}

struct Queue<T> {
    done: BTreeMap<usize, T>,
    /// The job whose result is taken next. It advances only once that is over.
    next: usize,
    /// Jobs started and not yet taken.
    open: usize,
    stopped: bool,
    error: Option<Error>,
}

impl<J, T, I: Iterator<Item = (usize, J)>, F: FnMut(T) -> Result<()>> Line<I, F, T> {
    fn serve(&self, work: &impl Fn(J) -> T) {
        let _guard = StopOnExit(self);
        while self.wait_for_room() {
            let Some((number, job)) = lock(&self.jobs).next() else { return };
            self.deliver(number, work(job));
        }
    }

    fn wait_for_room(&self) -> bool {
        let full = |queue: &mut Queue<T>| !queue.stopped && queue.open >= self.most_open;
        let mut queue = self.room.wait_while(lock(&self.queue), full).unwrap_or_else(PoisonError::into_inner);
        queue.open += 1;
        !queue.stopped
    }

    /// Queues a result, then takes all that are due, unless another thread is doing so.
    fn deliver(&self, number: usize, result: T) {
        let mut queue = lock(&self.queue);
        queue.done.insert(number, result);
        loop {
            let next = queue.next;
            let Some(result) = queue.done.remove(&next) else { return };
            drop(queue);
            let taken = lock(&self.take)(result);
            queue = lock(&self.queue);
            if let Err(error) = taken {
                (queue.stopped, queue.error) = (true, Some(error));
                return;
            }
            queue.next += 1;
            queue.open -= 1;
            self.room.notify_one();
        }
    }
}

/// A thread leaves when the jobs run out, on an error, or by a panic. No job may start after any of these.
struct StopOnExit<'a, I, F, T>(&'a Line<I, F, T>);

impl<I, F, T> Drop for StopOnExit<'_, I, F, T> {
    fn drop(&mut self) {
        lock(&self.0.queue).stopped = true;
        self.0.room.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_order_and_stops_at_the_first_error() {
        let mut seen = Vec::new();
        let uneven = |n: u64| {
            std::hint::black_box(vec![n; n as usize % 7 * 5000]);
            n
        };
        let outcome = in_order(0..5000, uneven, |n| {
            seen.push(n);
            if n >= 3000 { Err(Error::invalid(n)) } else { Ok(()) }
        });
        assert_eq!(outcome.unwrap_err().to_string(), "3000");
        assert_eq!(seen, (0..=3000).collect::<Vec<_>>());
    }
}
