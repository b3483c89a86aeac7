//! A cap on the bytes read from a connection. A WebSocket's own limits count only payloads, and so let a
//! message of empty fragments go on for ever.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

use crate::base::sync::lock;

/// The bytes that may yet be read. There is no cap at first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowance(Arc<Mutex<Option<usize>>>);

impl Allowance {
    pub(crate) fn set(&self, bytes: Option<usize>) {
        *lock(&self.0) = bytes;
    }

    pub(crate) fn meter<R>(&self, reader: R) -> Metered<R> {
        Metered { reader, allowance: self.clone() }
    }
}

/// A reader that fails with [`io::ErrorKind::QuotaExceeded`] once its allowance is spent.
#[derive(Debug)]
pub(crate) struct Metered<R> {
    reader: R,
    allowance: Allowance,
}

impl<R: AsyncRead + Unpin> AsyncRead for Metered<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let Self { reader, allowance } = self.get_mut();
        let (mut left, before) = (lock(&allowance.0), buf.filled().len());
        if *left == Some(0) {
            return Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()));
        }
        ready!(Pin::new(reader).poll_read(cx, buf))?;
        *left = left.map(|left| left.saturating_sub(buf.filled().len() - before));
        Poll::Ready(Ok(()))
    }
}
