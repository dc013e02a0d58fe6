//! Work under a [`Watch`].

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::every::watched::watch;
use crate::{Context, Csr, Error, Result, Watch, io};

fn operand() -> Csr<i32> {
    let a = io::generate::<f32>("gen:rmat:8:16").unwrap();
    super::check::map(&a, |value| (4.0 * value) as i32)
}

/// A product, a top-k and a Gram matrix, each with long launches.
fn results(gpu: &Context, a: &Csr<i32>) -> Result<Vec<Vec<i32>>> {
    let a = gpu.upload(a)?;
    let sparse = [a.matmul(&a).wait()?, a.matmul(a.t()).top_k(3).wait()?];
    let mut all = vec![a.gram(&a).wait()?.download().wait()?.into_values()];
    for c in sparse {
        all.push(c.download().wait()?.into_parts().2);
    }
    Ok(all)
}

/// The interruption comes at each submit in turn.
pub fn interrupted_work_submits_no_more_and_leaves_the_context_right(gpu: &Context) {
    let (a, (gpu, backend)) = (operand(), watch(gpu));
    let expected = results(&Context::host(), &a).unwrap();
    for last in (1..).map(|turn| turn * turn) {
        let (stopper, submits) = (Watch::default(), Arc::new(AtomicUsize::new(0)));
        let held = (stopper.clone(), submits.clone());
        backend.before_each_submit(move || {
            if held.1.fetch_add(1, Relaxed) + 1 == last {
                held.0.interrupt();
            }
        });
        match stopper.during(|| results(&gpu, &a)) {
            Err(Error::Interrupted) => assert_eq!(submits.load(Relaxed), last),
            finished => {
                assert!(finished.unwrap() == expected && last > 1);
                break;
            }
        }
        assert_eq!(stopper.progress(), None);
    }
}

#[test]
fn each_long_operation_of_the_host_can_be_interrupted() {
    let (host, watch) = (Context::host(), Watch::default());
    let a = host.upload(&operand()).unwrap();
    let x = a.to_dense(0).wait().unwrap();
    watch.interrupt();
    let outcomes = watch.during(|| {
        [
            a.matmul(&a).wait().map(drop),
            a.matmul(&a).top_k(1).wait().map(drop),
            a.matmul_dense(&x).wait().map(drop),
            a.gram(&a).wait().map(drop),
            a.transpose().wait().map(drop),
            a.triangles().wait().map(drop),
            io::generate::<f32>("gen:grid5:4").map(drop),
            io::read_from::<f32>("0 1\n1 2\n".as_bytes()).map(drop),
        ]
    });
    assert!(outcomes.iter().all(|it| matches!(it, Err(Error::Interrupted))), "{outcomes:?}");
}
