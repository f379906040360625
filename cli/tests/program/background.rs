//! Work that goes on while a test waits for the program.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A value that a thread of its own keeps stepping, until this is dropped.
pub struct Background<T> {
    pub state: Arc<Mutex<T>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(state: T, pause: Duration, step: fn(&mut T)) -> Self {
        let (state, stop) = (Arc::new(Mutex::new(state)), Arc::new(AtomicBool::new(false)));
        let thread = thread::spawn({
            let (state, stop) = (Arc::clone(&state), Arc::clone(&stop));
            move || {
                while !stop.load(Ordering::Relaxed) {
                    step(&mut state.lock().unwrap());
                    thread::sleep(pause);
                }
            }
        });
        Self { state, stop, thread: Some(thread) }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.state.lock().expect("a step panicked")
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        let outcome = self.thread.take().map(JoinHandle::join);
        assert!(thread::panicking() || matches!(outcome, Some(Ok(()))), "a step panicked");
    }
}
