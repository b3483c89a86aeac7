use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::blocking::may_block;
use crate::base::error::Error;

/// Takes a call's answer to whoever made it.
pub(crate) type Callback<T> = Box<dyn FnOnce(Result<T, Error>) + Send>;

/// Something to ask of a [`Room`](crate::Room). [`wait`](Self::wait) or [`then`](Self::then) sends it.
///
/// Besides its own errors, any call may meet [`Error::Full`], or what ended the room: [`Error::Stopped`],
/// [`Error::Rules`] or [`Error::Panicked`].
///
/// ```
/// # let room = jostle_server::Room::open(jostle::World::builder().build()?, ())?;
/// let bodies = room.run(|world, _| world.len()).wait()?;
///
/// // Async code does the same with a oneshot channel.
/// let (sender, receiver) = std::sync::mpsc::channel();
/// room.run(|world, _| world.len()).then(move |answer| _ = sender.send(answer));
/// assert_eq!(receiver.recv(), Ok(Ok(bodies)));
/// # Ok::<(), jostle_server::Error>(())
/// ```
#[must_use = "a call is not sent until `wait` or `then`"]
pub struct Call<T> {
    send: Box<dyn FnOnce(Callback<T>) + Send>,
}

impl<T: Send + 'static> Call<T> {
    pub(crate) fn new(send: impl FnOnce(Callback<T>) + Send + 'static) -> Self {
        Self { send: Box::new(send) }
    }

    /// Sends the call, and blocks until it is answered.
    ///
    /// # Errors
    /// The call's own. In rules or a callback it is not sent, and gives [`Error::WouldDeadlock`].
    pub fn wait(self) -> Result<T, Error> {
        may_block()?;
        let (sender, receiver) = crossbeam_channel::bounded(1);
        self.then(move |answer| _ = sender.send(answer));
        receiver.recv().unwrap_or(Err(Error::Stopped))
    }

    /// Sends the call, and returns at once. The callback runs exactly once: on the room's turn, so it should
    /// be brief, or on this thread if the queue is full. A panic in it harms nothing else.
    pub fn then(self, callback: impl FnOnce(Result<T, Error>) + Send + 'static) {
        (self.send)(Box::new(|answer| _ = catch_unwind(AssertUnwindSafe(|| callback(answer)))));
    }
}

impl<T> fmt::Debug for Call<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").finish_non_exhaustive()
    }
}
