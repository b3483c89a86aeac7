//! A limit on the bytes read from a connection. A WebSocket's own limits count only payloads, and so let a
//! message of empty fragments go on for ever.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

use crate::base::sync::lock;

/// The bytes that may yet be read. There is no limit at first.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadBudget(Arc<Mutex<Option<usize>>>);

impl ReadBudget {
    pub(crate) fn set(&self, bytes: Option<usize>) {
        *lock(&self.0) = bytes;
    }

    pub(crate) fn limit<R>(&self, reader: R) -> BudgetedReader<R> {
        BudgetedReader { reader, budget: self.clone() }
    }
}

/// A reader that fails with [`io::ErrorKind::QuotaExceeded`] once its budget is spent.
#[derive(Debug)]
pub(crate) struct BudgetedReader<R> {
    reader: R,
    budget: ReadBudget,
}

impl<R: AsyncRead + Unpin> AsyncRead for BudgetedReader<R> {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let Self { reader, budget } = self.get_mut();
        let (mut left, before) = (lock(&budget.0), buf.filled().len());
        if *left == Some(0) {
            return Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()));
        }
        ready!(Pin::new(reader).poll_read(cx, buf))?;
        *left = left.map(|left| left.saturating_sub(buf.filled().len() - before));
        Poll::Ready(Ok(()))
    }
}
