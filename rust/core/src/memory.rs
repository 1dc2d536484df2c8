//! Asking for memory before it is needed. Rust aborts the process when an allocation fails, so work
//! that grows with its input checks first, and returns an error instead.

use std::cell::Cell;

use crate::error::{Error, Result};

/// Covers the small allocations between two checks, and the stack of a new thread.
const SPARE_BYTES: usize = 4 << 20;

thread_local! {
    /// What small lists have taken of the spare bytes since the last check.
    static UNCHECKED_BYTES: Cell<usize> = const { Cell::new(0) };
}

/// Fails unless `bytes`, and some to spare, can be allocated now.
pub fn check_memory(bytes: usize) -> Result<()> {
    UNCHECKED_BYTES.set(0);
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(bytes.saturating_add(SPARE_BYTES)).map_err(|_| Error::OutOfMemory)?;
    // Keeps the compiler from removing the allocation.
    std::hint::black_box(&trial);
    Ok(())
}

/// Like [`check_memory`], but small amounts are only added up until they are worth a check.
#[inline]
pub fn check_growth(bytes: usize) -> Result<()> {
    UNCHECKED_BYTES.set(bytes.saturating_add(UNCHECKED_BYTES.get()));
    if UNCHECKED_BYTES.get() > SPARE_BYTES / 4 { check_memory(bytes) } else { Ok(()) }
}

/// Reserves `more` items. The call that this is a part of must begin with [`check_memory`].
#[inline]
pub(crate) fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    if list.capacity() - list.len() < more {
        // Three times the length covers the doubled list, and an index that is kept of it.
        check_growth((3 * list.len() + more).saturating_mul(size_of::<T>()))?;
        list.reserve(more);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_allocated_is_an_error() {
        assert_eq!(check_memory(1 << 20), Ok(()));
        assert_eq!(check_memory(usize::MAX), Err(Error::OutOfMemory));
        let mut list = vec![0u64; 3];
        assert_eq!(reserve(&mut list, 1 << 58), Err(Error::OutOfMemory));
        assert!(reserve(&mut list, 100).is_ok() && list.capacity() >= 103);
    }
}
