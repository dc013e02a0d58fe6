//! A list that never changes while it is shared, in the library's memory or in a caller's.

use std::fmt::{self, Debug};
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::Pod;

/// One of a matrix's arrays: a `Vec`, or memory that another library [lends](Array::lent). Clones share it.
///
/// ```
/// use std::sync::Arc;
/// use wgsparse::{Array, Csr};
///
/// let theirs: Arc<[f32]> = [4.0, 5.0].into();
/// let a = Csr::from_arrays(1, 3, vec![0, 2].into(), vec![0, 2].into(), Array::lent(theirs.clone()))?;
/// assert_eq!(a.values().as_ptr(), theirs.as_ptr());
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub struct Array<T> {
    /// What `owner` holds. It is kept here so that inner loops need not ask.
    items: NonNull<[T]>,
    owner: Owner<T>,
}

enum Owner<T> {
    Vec(Arc<Vec<T>>),
    Lender(Arc<dyn Send + Sync + RefUnwindSafe>),
}

// SAFETY: it shares its items as an `Arc<Vec<T>>` does, and a lender is `Send` and `Sync`.
unsafe impl<T: Send + Sync> Send for Array<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for Array<T> {}

impl<T> Array<T> {
    /// The items of `owner`, with no copy. It is dropped with the last matrix that uses them.
    pub fn lent(owner: impl AsRef<[T]> + Send + Sync + RefUnwindSafe + 'static) -> Self {
        let owner = Arc::new(owner);
        Self { items: (*owner).as_ref().into(), owner: Owner::Lender(owner) }
    }

    /// Whether the two are one list in memory.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self.items.as_ptr(), other.items.as_ptr())
    }
}

impl<T: Clone> Array<T> {
    /// The items to change, which are copied first if they are shared or lent.
    pub(crate) fn make_mut(&mut self) -> &mut [T] {
        if let Owner::Lender(_) = self.owner {
            *self = self.to_vec().into();
        }
        let Owner::Vec(owner) = &mut self.owner else {
            unreachable!("lent items have been copied")
        };
        self.items = Arc::make_mut(owner).as_mut_slice().into();
        // SAFETY: no other array has this owner, and this one stays borrowed for as long as the slice lives.
        unsafe { self.items.as_mut() }
    }

    /// The items, which are copied only if they are shared or lent.
    pub(crate) fn into_vec(self) -> Vec<T> {
        match self.owner {
            Owner::Vec(items) => Arc::unwrap_or_clone(items),
            Owner::Lender(_) => self.to_vec(),
        }
    }
}

impl<T: Pod + Send + Sync> Array<T> {
    /// The same memory as words, if an item is one.
    pub(crate) fn to_words(&self) -> Option<Array<u32>> {
        let words = bytemuck::try_cast_slice(self).ok().filter(|_| size_of::<T>() == 4)?;
        let owner = Arc::new(std::panic::AssertUnwindSafe(self.clone()));
        Some(Array { items: words.into(), owner: Owner::Lender(owner) })
    }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        let owner = Arc::new(items);
        Self { items: owner.as_slice().into(), owner: Owner::Vec(owner) }
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the slice was borrowed from the owner inside its `Arc`, which this array keeps alive.
        // No one moves that owner or borrows it mutably while another array has it, and
        // `make_mut` sets `items` anew.
        unsafe { self.items.as_ref() }
    }
}

impl<T> Clone for Array<T> {
    fn clone(&self) -> Self {
        let owner = match &self.owner {
            Owner::Vec(items) => Owner::Vec(items.clone()),
            Owner::Lender(lender) => Owner::Lender(lender.clone()),
        };
        Self { items: self.items, owner }
    }
}

impl<T: Debug> Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: PartialEq> PartialEq for Array<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq> Eq for Array<T> {}

#[test]
fn a_lender_lives_as_long_as_any_view_of_its_items() {
    let lender: Arc<[i32]> = [1, -1].into();
    let words = Array::lent(lender.clone()).to_words().unwrap();
    assert_eq!((Arc::strong_count(&lender), words.as_ptr().cast()), (2, lender.as_ptr()));
    assert_eq!(words.into_vec(), [1, u32::MAX]);
    assert_eq!(Arc::strong_count(&lender), 1);
    assert_eq!(Array::lent([7u8; 3]).clone().into_vec(), [7; 3]);
    assert_eq!(Array::from(vec![1i64]).to_words(), None);
}
