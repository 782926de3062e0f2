//! Tasks: `async` code that waits on the mission's own time.
//!
//! Each is polled once in every tick of a live round, after the listeners' `tick`, in the order of their starts. So
//! nothing needs waking, and a replay runs them exactly as the run did.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::{Result, Run, Timer};

/// A task that has been started. It runs on if this is dropped. Awaiting it waits until it is over.
///
/// # Example
///
/// Each task has a turn in every tick of a live round, after `tick`, in the order of their starts.
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`:
/// run.start(async |run| {
///     let lever = run.spawn_prop("crate", run.marker("lever")?)?;
///     lever.set_usable("Pull")?;
///     run.next(|run| run.used(lever)).await;
///
///     let exit = run.zone("exit")?;
///     let escape = race(run.until(|_| !exit.seats().is_empty()), run.sleep(30.0)).await;
///     match escape {
///         Winner::First(()) => run.complete(),
///         Winner::Second(()) => run.fail("Too slow"),
///     }
/// });
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Task(Rc<Cell<bool>>);

pub(super) struct Running {
    task: Task,
    future: Pin<Box<dyn Future<Output = Result>>>,
}

/// Which of a [`race`]'s two came first, and what it gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner<A, B> {
    First(A),
    Second(B),
}

impl Task {
    /// It goes no further than where it is waiting.
    pub fn cancel(&self) {
        self.0.set(true);
    }

    /// Whether it has finished or been cancelled.
    pub fn is_over(&self) -> bool {
        self.0.get()
    }
}

impl Future for Task {
    type Output = ();

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if self.is_over() { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// Waits for whichever is done first, and drops the other. In the same tick, the first wins.
pub async fn race<A: Future, B: Future>(first: A, second: B) -> Winner<A::Output, B::Output> {
    let (mut first, mut second) = (pin!(first), pin!(second));
    poll_fn(|context| match first.as_mut().poll(context) {
        Poll::Ready(output) => Poll::Ready(Winner::First(output)),
        Poll::Pending => second.as_mut().poll(context).map(Winner::Second),
    })
    .await
}

/// Tasks, and what they wait for.
impl Run {
    /// Starts a task, which first runs in the present or next tick of a live round. The end of that round cancels it.
    /// If it returns an error, the run ends as it does for a hook's.
    pub fn start(&mut self, script: impl AsyncFnOnce(&mut Self) -> Result + 'static) -> Task {
        let (task, mut run) = (Task(Rc::default()), self.share());
        let future = Box::pin(async move { script(&mut run).await });
        self.state().tasks.push(Running { task: task.clone(), future });
        task
    }

    /// Waits for at least a tick.
    pub async fn sleep(&self, seconds: f32) {
        let mut timer = Timer::after(seconds);
        self.next(|_| timer.rings().then_some(())).await;
    }

    /// Waits until the condition holds, which may be at once.
    pub async fn until(&self, mut condition: impl FnMut(&Self) -> bool) {
        poll_fn(|_| if condition(self) { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    /// Waits for an event: asks in each tick, from the next on, until there is an answer.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # use runhost_sdk::prelude::*;
    /// # async fn story(run: &mut Run, lever: Prop) {
    /// let seat = run.next(|run| run.used(lever)).await;
    /// # }
    /// ```
    pub async fn next<T>(&self, mut event: impl FnMut(&Self) -> Option<T>) -> T {
        let mut has_waited = false;
        let mut ask = || std::mem::replace(&mut has_waited, true).then(|| event(self)).flatten();
        poll_fn(|_| ask().map_or(Poll::Pending, Poll::Ready)).await
    }

    /// Those that are started meanwhile get their first turn too.
    pub(super) fn run_tasks(&mut self) -> Result {
        let mut waiting = Vec::new();
        loop {
            let due = std::mem::take(&mut self.state().tasks);
            if due.is_empty() {
                self.state().tasks = waiting;
                return Ok(());
            }
            for mut running in due.into_iter().filter(|running| !running.task.is_over()) {
                match running.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Pending => waiting.push(running),
                    Poll::Ready(result) => result.map(|()| running.task.cancel())?,
                }
            }
        }
    }

    pub(super) fn cancel_tasks(&mut self) {
        let tasks = std::mem::take(&mut self.state().tasks);
        tasks.into_iter().for_each(|running| running.task.cancel());
    }
}
