//! Assembly plans, against matrices built anew on the host.

use super::builds::{lists, repeating};
use super::catalogue::noise;
use super::contexts::STOCK;
use super::dense::upload;
use crate::{Context, Csr, Dense, Error, Format, Triplets};

pub fn refills_add_up_new_values(gpu: &Context) {
    // A third of them fall in one cell.
    let random = repeating(6000, 3);
    for (rows, triplets, format) in [
        (80, &random[..], Format::Sparse),
        (80, &random[..20], Format::Sparse),
        (1 << 20, &random[..300], Format::Hypersparse),
        (80, &[], Format::Hypersparse),
        (0, &[], Format::Sparse),
    ] {
        let (r, c, v) = lists(triplets);
        let expected = |values: &[i32]| {
            let triplets = triplets.iter().zip(values).map(|(at, &value)| (at.0, at.1, value));
            crate::Hypersparse::from_triplets(rows, 50, triplets).unwrap()
        };
        let [row_list, column_list] =
            [&r, &c].map(|list| upload(gpu, (v.len(), 1), |at, _| list[at]));
        let mut values = upload(gpu, (v.len(), 1), |at, _| v[at]);
        let lists = match triplets.len() {
            20 => Triplets::on_host(&r, &c, &v),
            _ => Triplets::on_device(&row_list, &column_list, &values),
        };
        let (plan, mut a) = gpu.assembly_plan(rows, 50, lists).wait().unwrap();
        assert_eq!(a.format(), format);
        assert!(a.download_hypersparse().wait().unwrap() == expected(&v));

        let step = plan.refill(&values, &mut a).wait().unwrap();
        drop(plan);
        for frame in 1..3 {
            let new = Vec::from_iter((0..v.len() as u64).map(|at| noise(at << frame) as i32));
            values.write(&Dense::new(new.len(), 1, new.clone()).unwrap()).wait().unwrap();
            gpu.run([&step]).wait().unwrap();
            assert!(a.download_hypersparse().wait().unwrap() == expected(&new));
        }
    }
}

pub fn refills_refuse_what_does_not_fit(gpu: &Context) {
    let plan =
        |rows| gpu.assembly_plan(rows, 2, Triplets::on_host(&[0, 1], &[1, 0], &[1, 2])).wait();
    assert!(matches!(plan(1), Err(Error::InvalidMatrix(_))));
    let ((plan, mut a), values) = (plan(2).unwrap(), upload(gpu, (2, 1), |_, _| 9));
    let refill = |values, a: &mut _| plan.refill(values, a).wait();
    let [long, wide] = [(3, 1), (2, 2)].map(|shape| upload(gpu, shape, |_, _| 0));
    let (foreign, own) = (upload(&STOCK, (2, 1), |_, _| 0), a.values().unwrap());
    assert!(matches!(refill(&long, &mut a), Err(Error::WrongShape { .. })));
    assert!(matches!(refill(&wide, &mut a), Err(Error::WrongShape { .. })));
    assert!(matches!(refill(&foreign, &mut a), Err(Error::WrongContext)));
    assert!(matches!(refill(&own, &mut a), Err(Error::InvalidArgument(_))));
    let [mut other, mut twin] =
        ["1 .; . 2", ". 1; 2 ."].map(|it| gpu.upload(&Csr::from_picture(it)).unwrap());
    assert!(matches!(refill(&values, &mut other), Err(Error::WrongPattern { .. })));
    gpu.run([&refill(&values, &mut twin).unwrap()]).wait().unwrap();
    assert_eq!(twin.download().wait().unwrap(), Csr::from_picture(". 9; 9 ."));
}

/// The pieces take one launch, and their sums another.
pub fn a_cell_of_many_repeats_is_cut_into_pieces(gpu: &Context) {
    for (cells, launches) in [(1, 2), (1000, 1)] {
        let (r, c, v) = lists(&Vec::from_iter((0..3000).map(|at| (at % cells, 0, 1f32))));
        let (plan, mut a) =
            gpu.assembly_plan(1000, 1, Triplets::on_host(&r, &c, &v)).wait().unwrap();
        assert_eq!(a.download().wait().unwrap().values()[0], (3000 / cells) as f32);
        let step = plan.refill(&upload(gpu, (3000, 1), |_, _| 0.0), &mut a).wait().unwrap();
        assert_eq!(step.0.unwrap_device().1.len(), launches);
    }
}
