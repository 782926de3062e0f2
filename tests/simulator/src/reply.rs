//! The answer to a request from one machine to another.

use std::cell::RefCell;
use std::rc::Rc;

use crate::machine::SimulatedMachine;

/// Dropping it unanswered is as when a process dies with a connection open.
pub struct Reply<T> {
    answer: Rc<RefCell<Option<T>>>,
    asker: Rc<SimulatedMachine>,
}

pub struct Awaited<T>(Rc<RefCell<Option<T>>>);

pub fn channel<T>(asker: &Rc<SimulatedMachine>) -> (Reply<T>, Awaited<T>) {
    let answer = Rc::new(RefCell::new(None));
    (Reply { answer: answer.clone(), asker: asker.clone() }, Awaited(answer))
}

impl<T> Reply<T> {
    pub fn send(self, answer: T) {
        self.answer.replace(Some(answer));
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        self.asker.poke();
    }
}

impl<T> Awaited<T> {
    pub fn is_over(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    pub fn take(&self) -> Option<T> {
        self.0.take()
    }
}
