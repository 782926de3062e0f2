//! The exports behind [`mission!`](crate::mission): they pass each call of the host on to every listener.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::bindings::exports::runhost::mission::{roster, runtime};
use super::host::{self, types};
use super::{Hook, Mission, Pass, Progress, Result, Run, Seat, Team, Verdict};

pub trait Entry {
    fn construct(run: &mut Run) -> Result;
}

pub fn construct<M: Mission>(run: &mut Run, new: impl FnOnce(&mut Run) -> Result<M>) -> Result {
    let mission = new(run)?;
    run.add(mission);
    Ok(())
}

pub struct Exports<E>(PhantomData<E>);

#[derive(Default)]
struct State {
    run: Run,
    listeners: Vec<Box<dyn Mission>>,
    /// How many listeners have finished the pass in progress.
    finished: usize,
    pass: Option<(Hook, Pass)>,
    gone: Vec<Seat>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

fn with_state<T>(call: impl FnOnce(&mut State) -> Result<T>) -> T {
    STATE.with_borrow_mut(|state| {
        state.listeners.append(&mut state.run.state().added);
        call(state).unwrap_or_else(|error| {
            host::run::explain_trap(&error.to_string());
            std::process::abort()
        })
    })
}

impl State {
    fn tell_all(&mut self, mut call: impl FnMut(&mut dyn Mission, &mut Run) -> Result) -> Result {
        self.listeners.iter_mut().try_for_each(|listener| call(listener.as_mut(), &mut self.run))
    }

    /// Asks every listener, and keeps the first verdict.
    fn ask_all(&mut self, ask: fn(&mut dyn Mission, &mut Run) -> Option<Verdict>) -> Option<types::Verdict> {
        let verdicts = self.listeners.iter_mut().map(|listener| ask(listener.as_mut(), &mut self.run));
        verdicts.fold(None, Option::or).map(Into::into)
    }
}

impl<E: Entry> runtime::Guest for Exports<E> {
    fn start() {
        std::panic::set_hook(Box::new(|panic| host::run::explain_trap(&panic.to_string())));
        with_state(|state| E::construct(&mut state.run));
    }

    fn listen(hook: Hook, pass: Pass) -> bool {
        with_state(|state| {
            // A forfeit can cut a pass short, so a different pass starts from the first listener.
            if state.pass.replace((hook, pass)) != Some((hook, pass)) {
                state.finished = 0;
                if (hook, pass) == (Hook::RoundEnd, Pass::Pre) {
                    state.run.cancel_tasks();
                }
            }
            if (hook, pass) == (Hook::RoundStart, Pass::Pre) {
                state.run.state().blamed.clear();
            }
            while let Some(listener) = state.listeners.get_mut(state.finished) {
                match listener.listen(&mut state.run, hook, pass)? {
                    Progress::Done => state.finished += 1,
                    Progress::Wait => return Ok(false),
                }
            }
            Ok(true)
        })
    }

    fn restore(checkpoint: Option<Vec<u8>>) {
        STATE.with_borrow_mut(|state| state.run.state().restored = checkpoint);
    }

    fn spawned(seat: u32) {
        with_state(|state| state.tell_all(|listener, run| listener.spawned(run, Seat(seat))));
    }

    fn poll() -> Option<types::Verdict> {
        with_state(|state| {
            state.tell_all(|listener, run| listener.tick(run))?;
            state.run.run_tasks()?;
            Ok(state.ask_all(|listener, run| listener.round_over(run)))
        })
    }

    fn game_over() -> Option<types::Verdict> {
        with_state(|state| Ok(state.ask_all(|listener, run| listener.game_over(run))))
    }
}

impl<E> roster::Guest for Exports<E> {
    fn open_seats(caps: Vec<u32>) -> Vec<u32> {
        with_state(|State { run, listeners, .. }| {
            let open = |(team, cap)| listeners.iter_mut().fold(cap, |open, one| one.open_seats(run, Team(team), open));
            Ok((0..).zip(caps).map(open).collect())
        })
    }

    fn gone(seats: Vec<u32>) {
        let seats: Vec<Seat> = seats.into_iter().map(Seat).collect();
        with_state(|state| {
            // A seat stops being gone only in a level, where its place has gone to a new player.
            let reused =
                std::mem::replace(&mut state.gone, seats.clone()).into_iter().filter(|seat| !seats.contains(seat));
            reused.for_each(|seat| state.run.state().seat_scores.retain(|(owner, _), _| *owner != seat));
            state.tell_all(|listener, run| listener.gone(run, &seats))
        });
    }

    fn sabotage() -> Vec<u32> {
        with_state(|state| Ok(state.run.state().blamed.iter().map(|seat| seat.0).collect()))
    }
}
