//! What an operation did.

use std::time::Duration;

/// The work, the memory and the kernels of an operation.
///
/// ```
/// use wgsparse::{Context, io};
///
/// let gpu = Context::open().wait()?;
/// let a = gpu.upload(&io::generate::<f32>("gen:grid5:2")?)?;
/// let (_, report) = a.matmul(&a).time_kernels(true).reported().wait()?;
/// assert_eq!(report.products(), Some(36));
/// for kernel in report.kernels() {
///     println!("{}: {:?}", kernel.name(), kernel.time());
/// }
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Report {
    products: Option<u64>,
    pub(super) scratch_bytes: u64,
    kernels: Vec<KernelReport>,
    buckets: Vec<(&'static str, u64)>,
}

/// All the launches of one kernel in an operation.
#[derive(Clone, Debug)]
pub struct KernelReport {
    name: String,
    launches: u64,
    time: Option<Duration>,
}

impl Report {
    /// How many times the semiring's multiply applies to the operands. Under a mask that depends on
    /// the method, which may skip products that the mask would drop. A Gram matrix does not count
    /// them, and gives `None`.
    pub fn products(&self) -> Option<u64> {
        self.products
    }

    /// The most device memory held at once beyond the operands and the result.
    pub fn scratch_bytes(&self) -> u64 {
        self.scratch_bytes
    }

    /// The kernels, in the order of their first launch.
    pub fn kernels(&self) -> &[KernelReport] {
        &self.kernels
    }

    /// Where a masked product was done by dots: the name of each bucket in use, and how many of the mask's
    /// entries fell in it. Like those of kernels, the names may change.
    pub fn buckets(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.buckets.iter().copied()
    }

    /// That of work on the host, which has no kernels and no scratch on a device.
    pub(crate) fn of_products(products: u64) -> Self {
        Self { products: Some(products), ..Self::default() }
    }

    pub(crate) fn add_products(&mut self, products: u64) {
        *self.products.get_or_insert(0) += products;
    }

    pub(super) fn add_bucket(&mut self, name: &'static str, entries: u64) {
        match self.buckets.iter_mut().find(|bucket| bucket.0 == name) {
            Some(bucket) => bucket.1 += entries,
            None if entries == 0 => {}
            None => self.buckets.push((name, entries)),
        }
    }

    pub(super) fn add_launches(&mut self, name: String, launches: u64, time: Option<Duration>) {
        match self.kernels.iter_mut().find(|kernel| kernel.name == name) {
            Some(kernel) => {
                kernel.launches += launches;
                kernel.time = kernel.time.zip(time).map(|(before, time)| before + time);
            }
            None => self.kernels.push(KernelReport { name, launches, time }),
        }
    }

    /// For work that was done before, and whose buckets are known.
    pub(crate) fn without_buckets(self) -> Self {
        Self { buckets: Vec::new(), ..self }
    }

    /// [`Report::append`] for work whose products count too.
    pub(crate) fn absorb(&mut self, later: Report) {
        self.add_products(later.products.unwrap_or(0));
        self.append(later);
    }

    /// Takes in the kernels, the buckets and the scratch of work that ran after this.
    pub(crate) fn append(&mut self, later: Report) {
        self.scratch_bytes = self.scratch_bytes.max(later.scratch_bytes);
        for (name, entries) in later.buckets {
            self.add_bucket(name, entries);
        }
        for kernel in later.kernels {
            self.add_launches(kernel.name, kernel.launches, kernel.time);
        }
    }
}

impl KernelReport {
    /// The kernel and the lanes of its workgroups, as in `fill_hash/256`; the same on every back
    /// end. Kernels are no part of the interface, so these names may change.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many times it was launched.
    pub fn launches(&self) -> u64 {
        self.launches
    }

    /// Its time on the device, if kernels were timed and the device has timestamps.
    pub fn time(&self) -> Option<Duration> {
        self.time
    }
}
