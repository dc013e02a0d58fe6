//! Live triplets: their products against plain loops, what they drop, and solves with them.

use super::catalogue::noise;
use super::contexts::{STOCK, host_device};
use super::dense::{cells, upload};
use super::solve::{band, residuals};
use crate::backend::Command;
use crate::{
    Context, Csr, Dense, DenseMatrix, Ending, Error, LiveTriplets, Scalar, Step, Tally, Triplets,
};

/// The vectors that an app would write, and the matrix of them.
struct App<T> {
    indices: [DenseMatrix<u32>; 2],
    values: DenseMatrix<T>,
    count: DenseMatrix<u32>,
    c: LiveTriplets<T>,
    refill: Step,
}

impl<T: Scalar> App<T> {
    fn new(gpu: &Context, (rows, cols): (usize, usize), capacity: usize) -> Self {
        let [i, j, count] = [capacity, capacity, 1].map(|rows| gpu.zeros(rows, 1).wait().unwrap());
        let values = gpu.zeros(capacity, 1).wait().unwrap();
        let (c, refill) = gpu.live_triplets(rows, cols, &i, &j, &values, &count).wait().unwrap();
        Self { indices: [i, j], values, count, c, refill }
    }

    /// The triplets are repeated to fill the lists.
    fn write(&mut self, triplets: &[(u32, u32, T)], count: u32) {
        fn put<U: Scalar>(list: &mut DenseMatrix<U>, items: impl Iterator<Item = U> + Clone) {
            let items = items.cycle().take(list.rows()).collect();
            list.write(&Dense::new(list.rows(), 1, items).unwrap()).wait().unwrap();
        }
        put(&mut self.indices[0], triplets.iter().map(|it| it.0));
        put(&mut self.indices[1], triplets.iter().map(|it| it.1));
        put(&mut self.values, triplets.iter().map(|it| it.2));
        put(&mut self.count, [count].into_iter());
    }
}

pub fn products_follow_the_lists_and_the_count(gpu: &Context) {
    for ((rows, cols), capacity, width) in
        [((300, 200), 2000, 3), ((40, 70), 512, 1), ((5, 5), 0, 2), ((5, 5), 9, 0)]
    {
        let mut app = App::<i32>::new(gpu, (rows, cols), capacity);
        let x = upload(gpu, (cols, width), |row, column| noise((row * 9 + column) as u64) as i32);
        let mut y = upload(gpu, (rows, width), |row, _| row as i32);
        let mut diagonal = upload(gpu, (rows.min(cols), 1), |_, _| 1);
        let product = app.c.add_product_step(-3, &x, &mut y).wait().unwrap();
        let extract = app.c.add_diagonal_step(&mut diagonal).wait().unwrap();
        let (x, mut sums, mut diagonals) = (cells(&x), cells(&y), cells(&diagonal));
        // Rows that are short, that cross a tile, that fill several, and one that fills the lists.
        for (used_rows, count) in
            [(rows, capacity), (9, capacity / 2), (3, capacity), (1, capacity), (2, 0), (rows, 1)]
        {
            let draw = |bits: u64| {
                let row = (bits >> 8) as usize % used_rows * (rows / used_rows);
                let column = if bits.is_multiple_of(4) { row } else { (bits >> 40) as usize };
                (row as u32, (column % cols) as u32, bits as i32)
            };
            let triplets = Vec::from_iter((0..capacity).map(|at| draw(noise((at + count) as u64))));
            let count = count.min(capacity);
            app.write(&triplets, count as u32);
            gpu.run([&app.refill]).wait().unwrap();
            // Only a refill reads the lists.
            app.write(&[(0, 0, 7)], 1);
            gpu.run([&product, &extract]).wait().unwrap();
            for &(row, inner, value) in &triplets[..count] {
                let (row, inner) = (row as usize, inner as usize);
                for (sum, x) in sums[row * width..][..width].iter_mut().zip(&x[inner * width..]) {
                    *sum = sum.wrapping_add(value.wrapping_mul(*x).wrapping_mul(-3));
                }
                if row == inner {
                    diagonals[row] = diagonals[row].wrapping_add(value);
                }
            }
            assert!(
                cells(&y) == sums && cells(&diagonal) == diagonals,
                "{count} in {used_rows} rows"
            );
            assert_eq!(
                app.c.tally().wait().unwrap(),
                Tally { taken: count as u32, ..Tally::default() }
            );
        }
    }
}

pub fn what_is_dropped_is_told(gpu: &Context) {
    let triplets =
        [(1, 2, 1.0), (2, 0, f32::NAN), (0, 3, 5.0), (u32::MAX, u32::MAX, 5.0), (0, 0, 2.0)];
    let mut app = App::new(gpu, (2, 3), 5);
    for (count, expected, told) in [
        (1, [0.0, 10.0], (1, 0, 0)),
        (4, [0.0, 10.0], (1, 3, 0)),
        (6, [20.0, 10.0], (2, 3, 1)),
        (u32::MAX, [20.0, 10.0], (2, 3, u32::MAX - 5)),
        (0, [0.0; 2], (0, 0, 0)),
    ] {
        app.write(&triplets, count);
        let (x, mut y) = (upload(gpu, (3, 1), |_, _| 10.0), gpu.zeros(2, 1).wait().unwrap());
        gpu.run([&app.refill, &app.c.add_product_step(1.0, &x, &mut y).wait().unwrap()])
            .wait()
            .unwrap();
        let tally = app.c.tally().wait().unwrap();
        assert_eq!(
            (cells(&y), (tally.taken, tally.outside_shape, tally.over_capacity)),
            (expected.into(), told)
        );
        assert_eq!(tally.is_complete(), count < 2);
    }
    let mut nothing = App::new(gpu, (0, 0), 5);
    nothing.write(&triplets, 5);
    gpu.run([&nothing.refill]).wait().unwrap();
    assert_eq!(nothing.c.tally().wait().unwrap().outside_shape, 5);
}

/// Springs between some of so many points, and stiff ones that pin others.
fn contacts(points: u32, frame: u64) -> Vec<(u32, u32, f32)> {
    let contact = |bits: u64| {
        let [i, j] = [bits >> 8, bits >> 40].map(|bits| bits as u32 % points);
        [(i, i, 1.0), (i, j, -1.0), (j, i, -1.0), (j, j, 1.0), (i, i, (bits % 251 * 40) as f32)]
    };
    (0..60).flat_map(|contact_number| contact(noise(frame << 8 | contact_number))).collect()
}

pub fn solves_take_live_triplets(gpu: &Context) {
    let (a, mut app) = (band(gpu, 200, |_| 8.0, -1f32), App::new(gpu, (200, 200), 400));
    let b = upload(gpu, (200, 3), |row, column| (noise((3 * row + column) as u64) % 9) as f32);
    let mut x = gpu.zeros(200, 3).wait().unwrap();
    // Without the contacts' share of the diagonal, this budget is far too small.
    let solve = a.cg(&b).plus(&app.c).jacobi().tolerance(1e-4).max_iterations(12);
    let (step, monitor) =
        solve.clone().guess(&gpu.zeros(200, 3).wait().unwrap()).step(&mut x).wait().unwrap();
    let endings = || Vec::from_iter(monitor.read().wait().unwrap().iter().map(|it| it.ending));
    let assert_solved = |x: &DenseMatrix<f32>, triplets: &[(u32, u32, f32)]| {
        let c = gpu.upload(&Csr::from_triplets(200, 200, triplets.to_vec()).unwrap()).unwrap();
        let residuals = residuals(&a.add(&c).wait().unwrap(), x, &b);
        assert!(residuals.iter().all(|&residual| residual < 1.1e-4), "{residuals:?}");
    };
    for (frame, count, is_stray) in
        [(0, 300, false), (1, 300, true), (2, 0, false), (3, 100, false)]
    {
        let mut triplets = contacts(200, frame)[..count].to_vec();
        triplets.push((0, 200, 1.0));
        app.write(&triplets, count as u32 + u32::from(is_stray));
        gpu.run([&app.refill, &step]).wait().unwrap();
        assert_solved(&x, &triplets[..count]);
        assert_eq!(
            endings(),
            [if is_stray { Ending::DroppedTriplets } else { Ending::Converged }; 3]
        );
        match solve.clone().wait() {
            Ok(x) if !is_stray => assert_solved(&x, &triplets[..count]),
            Err(Error::NotSolved { convergence, .. }) if is_stray => {
                assert_eq!(convergence.ending, Ending::DroppedTriplets)
            }
            other => panic!("frame {frame}: {other:?}"),
        }
    }
    let twice = solve.plus(&app.c).max_iterations(30).wait().unwrap();
    assert_solved(&twice, &contacts(200, 3)[..100].repeat(2));

    app.write(&contacts(200, 0), 401);
    gpu.run([&app.refill, &step]).wait().unwrap();
    assert_eq!(endings(), [Ending::DroppedTriplets; 3]);
}

pub fn live_triplets_refuse_what_does_not_fit(gpu: &Context) {
    let [one, mut two, mut three] = [1, 2, 3].map(|rows| upload(gpu, (rows, 1), |_, _| 0u32));
    let made = |[i, j, values, count]: [_; 4]| gpu.live_triplets(2, 2, i, j, values, count).wait();
    for lists in [[&three, &two, &two, &one], [&two, &two, &three, &one], [&two; 4]] {
        assert!(matches!(made(lists), Err(Error::WrongShape { .. })));
    }
    let foreign = upload(&STOCK, (1, 1), |_, _| 0);
    assert!(matches!(made([&two, &two, &two, &foreign]), Err(Error::WrongContext)));
    let (c, x) = (made([&two, &two, &two, &one]).unwrap().0, two.clone());
    assert!(matches!(c.add_product_step(1, &x, &mut two).wait(), Err(Error::InvalidArgument(_))));
    assert!(matches!(
        c.add_product_step(1, &three, &mut two).wait(),
        Err(Error::InnerSizes { .. })
    ));
    assert!(matches!(c.add_product_step(1, &x, &mut three).wait(), Err(Error::WrongShape { .. })));
    assert!(matches!(c.add_diagonal_step(&mut three).wait(), Err(Error::WrongShape { .. })));

    let solve = band(gpu, 3, |_| 4.0, -1f32).cg(&upload(gpu, (3, 1), |_, _| 1.0));
    let [small, foreign] =
        [(gpu, 2), (&*STOCK, 3)].map(|(gpu, rows)| App::new(gpu, (rows, rows), 1).c);
    assert!(matches!(solve.clone().plus(&small).wait(), Err(Error::WrongShape { .. })));
    assert!(matches!(solve.plus(&foreign).wait(), Err(Error::WrongContext)));
}

/// A clear would end the compute pass.
pub fn a_frame_only_launches(gpu: &Context) {
    let (places, ones) = (Vec::from_iter((0..900).map(|at| at % 3 / 2)), [1f32; 900]);
    let (plan, mut a) =
        gpu.assembly_plan(2, 2, Triplets::on_host(&places, &places, &ones)).wait().unwrap();
    let assemble = plan.refill(&upload(gpu, (900, 1), |_, _| 2.0), &mut a).wait().unwrap();
    let (app, mut x) = (App::new(gpu, (2, 2), 600), gpu.zeros(2, 3).wait().unwrap());
    let solve = a.cg(&upload(gpu, (2, 3), |_, _| 1.0)).plus(&app.c).jacobi().max_iterations(2);
    let frame = gpu.chain([&assemble, &app.refill, &solve.step(&mut x).wait().unwrap().0]).unwrap();
    assert!(frame.0.unwrap_device().1.hand_out().iter().all(|it| matches!(it, Command::Launch(_))));
}

#[test]
fn the_lists_may_be_one_array_of_structs_in_an_apps_buffer() {
    let (device, queue) = host_device(false);
    let gpu = Context::from_wgpu(device.clone(), queue.clone()).wait().unwrap();
    let usage =
        wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 52, usage, mapped_at_creation: false };
    let buffer = device.create_buffer(&descriptor);
    let [i, j, values] =
        [4, 8, 12].map(|offset| gpu.wrap_buffer::<u32>(4, 1, &buffer, offset, 12).unwrap());
    let count = gpu.wrap_buffer(1, 1, &buffer, 0, 4).unwrap();
    let (c, refill) = gpu.live_triplets(2, 2, &i, &j, &values, &count).wait().unwrap();
    let (plan, mut a) =
        gpu.assembly_plan(1, 2, Triplets::on_host(&[0; 4], &[1, 0, 1, 1], &[0; 4])).wait().unwrap();
    let (x, mut y) = (upload(&gpu, (2, 1), |row, _| [1, 10][row]), gpu.zeros(2, 1).wait().unwrap());
    let product = c.add_product_step(1, &x, &mut y).wait().unwrap();
    let frame =
        gpu.chain([&plan.refill(&values, &mut a).wait().unwrap(), &refill, &product]).unwrap();

    queue.write_buffer(
        &buffer,
        0,
        bytemuck::cast_slice(&[3u32, 1, 0, 5, 0, 1, 6, 1, 1, 7, 0, 0, 8]),
    );
    let mut encoder = device.create_command_encoder(&Default::default());
    frame.record(&mut encoder).unwrap();
    queue.submit([encoder.finish()]);
    assert_eq!((cells(&y), cells(&a.values().unwrap())), (vec![60, 75], vec![6, 20]));
}
