//! Steps in the app's encoder.

use super::{App, SHARED};
use crate::backend::Command;
use crate::tests::catalogue::matrix;
use crate::tests::check::map;
use crate::{Context, Csr, DenseMatrix, Ending, Error, Matrix, Step};

const COLS: usize = 3000;

/// y += α·A·1 for a matrix of ones with rows of `COLS`, 1 and 0 entries, which needs scratch.
fn add_row_sums(app: &App, alpha: f32, y: &mut DenseMatrix<f32>) -> Step {
    let pattern = matrix(3, COLS as u32, |row| 0..[COLS as u32, 1, 0][row as usize]);
    let a = app.gpu.upload(&map(&pattern, |_| 1.0f32)).unwrap();
    let x = app.dense(1, &[1.0; COLS]);
    a.matmul_dense(&x).alpha(alpha).beta(1.0).step(y).wait().unwrap()
}

/// Two refills by one plan of Aᵀ·A, which needs scratch. Each takes the values of A from a buffer
/// of the app's, and writes those of the product to another.
fn refills(app: &App) -> ([Step; 2], [wgpu::Buffer; 2]) {
    let a = app.gpu.upload(&Csr::<f32>::from_picture("1 1; . 1")).unwrap();
    let (plan, c) = a.t().matmul(&a).plan().wait().unwrap();
    let over = |matrix: &Matrix<f32>, buffer: &wgpu::Buffer| {
        matrix.with_values(&app.gpu.wrap_buffer(matrix.nnz(), 1, buffer, 0, 4).unwrap()).unwrap()
    };
    let outputs = [0; 2].map(|_| app.buffer(&[0.0f32; 4]));
    let steps = [([1.0f32, 2.0, 3.0], 0), ([4.0, 5.0, 6.0], 1)].map(|(values, output)| {
        let a = over(&a, &app.buffer(&values));
        plan.refill(&a, &a, &mut over(&c, &outputs[output])).wait().unwrap()
    });
    (steps, outputs)
}

fn assert_refilled(app: &App, outputs: [wgpu::Buffer; 2]) {
    let found = outputs.map(|output| app.read::<f32>(output.slice(..)));
    assert_eq!(found, [[1.0, 2.0, 2.0, 13.0], [16.0, 20.0, 20.0, 61.0]]);
}

/// The number of submits so far, with one of its own. A read-back needs a submit.
fn submits(app: &App) -> u64 {
    let index = format!("{:?}", app.queue.submit([]));
    index.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap()
}

/// The live buffers, among them the staging buffers of queue writes that await a submit.
fn allocations(app: &App) -> usize {
    app.device.generate_allocator_report().unwrap().allocations.len()
}

#[test]
#[cfg_attr(target_vendor = "apple", ignore = "Metal does not report its allocations")]
fn a_frame_has_no_submit_read_back_queue_write_or_allocation() {
    for app in [false, true].map(App::new) {
        let sums = app.buffer(&[0.0f32; 3]);
        let mut y = app.gpu.wrap_buffer(3, 1, &sums, 0, 4).unwrap();
        let mut copy = app.dense(1, &[0.0f32; 3]);
        let steps = [add_row_sums(&app, 1.0, &mut y), copy.copy_step(&y).wait().unwrap()];
        let (refills, products) = refills(&app);
        for _ in 0..3 {
            let first = submits(&app);
            app.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            let before = allocations(&app);
            let frame = app.record(steps.iter().chain(&refills)).finish();
            assert_eq!(allocations(&app), before);
            // The count does see a queue write.
            app.queue.write_buffer(&sums, 8, &[0; 4]);
            assert_eq!(allocations(&app), before + 1);
            app.queue.submit([frame]);
            assert_eq!(submits(&app), first + 2);
        }
        assert_eq!(copy.download().wait().unwrap().values(), [3.0 * COLS as f32, 3.0, 0.0]);
        assert_refilled(&app, products);
    }
}

#[test]
fn recordings_share_a_submit_and_outlive_their_steps_and_matrices() {
    for app in [false, true].map(App::new) {
        let sums = app.buffer(&[0.0f32; 6]);
        let [once, twice] = [(1.0, 0), (10.0, 4)].map(|(alpha, offset)| {
            add_row_sums(&app, alpha, &mut app.gpu.wrap_buffer(3, 1, &sums, offset, 8).unwrap())
        });
        let (refills, products) = refills(&app);
        let frame = app.record([&twice, &once, &twice].into_iter().chain(&refills));
        drop((once, twice, refills));
        // These would take the buffers of A and X, had they gone back to the pool.
        let _others = [0; 6].map(|_| app.dense(1, &[0u32; COLS + 1]));
        app.queue.submit([frame.finish()]);
        let long = COLS as f32;
        assert_eq!(app.read::<f32>(sums.slice(..)), [long, 20.0 * long, 1.0, 20.0, 0.0, 0.0]);
        assert_refilled(&app, products);
    }
}

#[test]
fn a_buffer_that_was_handed_out_is_not_reused() {
    let app = App::new(false);
    let a = app.gpu.upload(&Csr::<f32>::from_picture("1 2 3 4")).unwrap();
    let kept = a.values().unwrap().buffer_slice().unwrap().buffer().clone();
    drop(a);
    let _other = app.dense(1, &[0.0f32; 4]);
    assert_eq!(app.read::<f32>(kept.slice(..16)), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_chain_is_one_pass_and_outlives_its_steps() {
    let app = &*SHARED;
    let mut y = app.dense(1, &[0.0f32; 3]);
    let (refills, products) = refills(app);
    let add = add_row_sums(app, 1.0, &mut y);
    let chain = app.gpu.chain([&add; 500].into_iter().chain(&refills)).unwrap();
    drop((add, refills));
    // Only a clear ends a pass.
    let commands = chain.0.unwrap_device().1.hand_out();
    assert!(!commands.iter().any(|command| matches!(command, Command::Clear { .. })));
    app.queue.submit([app.record([&chain, &app.gpu.chain([]).unwrap()]).finish()]);
    assert_eq!(y.download().wait().unwrap().values(), [500.0 * COLS as f32, 500.0, 0.0]);
    assert_refilled(app, products);
    assert!(matches!(Context::host().chain([&chain]), Err(Error::WrongContext)));
}

#[test]
fn a_solve_is_recorded_on_the_cells_of_a_vertex_buffer() {
    let app = &*SHARED;
    let a = app.gpu.upload(&Csr::<f32>::from_picture("4 1; 1 3")).unwrap();
    let vertices = app.buffer(&[9.0f32; 8]);
    let mut x = app.gpu.wrap_buffer(2, 2, &vertices, 4, 16).unwrap();
    let solve = a.cg(&app.dense(2, &[6.0, 0.0, 7.0, 0.0])).max_iterations(8);
    let (step, monitor) = solve.step(&mut x).wait().unwrap();
    let frame = app.record([&step]);
    drop(step);
    app.queue.submit([frame.finish()]);
    let endings = Vec::from_iter(monitor.read().wait().unwrap().iter().map(|column| column.ending));
    assert_eq!(endings, [Ending::Converged, Ending::ZeroRightSide]);
    let (found, wanted) =
        (app.read::<f32>(vertices.slice(..)), [9.0, 1.0, 0.0, 9.0, 9.0, 2.0, 0.0, 9.0]);
    approx::assert_abs_diff_eq!(&found[..], &wanted[..], epsilon = 1e-4);
}
