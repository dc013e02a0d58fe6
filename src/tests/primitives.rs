//! The scan and the sort against the standard library.

use pollster::block_on;

use super::catalogue::noise;
use crate::Context;
use crate::matrix::Extent;
use crate::primitives::scan::Scan;
use crate::primitives::sort::sort;
use crate::runtime::{Job, Lease};

pub fn upload(job: &Job, words: &[u32]) -> Lease {
    let buffer = job.scratch_words(words.len() as u32).unwrap();
    job.device.write(&buffer, 0, bytemuck::cast_slice(words)).unwrap();
    buffer
}

pub fn scans_match_running_sums(gpu: &Context) {
    for (length, bound) in
        [(0, 1), (1, 9), (1023, 9), (1024, 9), (1025, 9), (7000, 1000), (5000, 1 << 32)]
    {
        let counts: Vec<u32> =
            (0..length).map(|index| (noise(index.into()) % bound) as u32).collect();
        let mut job = Job::new(gpu.device());
        let (input, offsets) = (upload(&job, &counts), job.scratch_words(length + 1).unwrap());
        let scan = Scan::reduce(&mut job, &input, length).unwrap();
        let total = counts.iter().map(|&count| u64::from(count)).sum();
        let greatest = counts.iter().copied().max().unwrap_or(0);
        assert_eq!(block_on(scan.extent(&mut job)).unwrap(), Extent { total, greatest });
        if total <= u32::MAX.into() {
            scan.write(&mut job, &offsets).unwrap();
            let sums: Vec<u32> = (0..=counts.len()).map(|end| counts[..end].iter().sum()).collect();
            assert_eq!(block_on(job.read_now(&offsets, length + 1)).unwrap(), sums);
        }
    }
}

pub fn sorts_are_stable(gpu: &Context) {
    for (length, bound) in [(1, 1), (1024, 32), (1025, 33), (3000, 1000), (2500, u32::MAX)] {
        let keys: Vec<u32> = (0..length).map(|index| noise(index.into()) as u32 % bound).collect();
        let mut job = Job::new(gpu.device());
        let input = upload(&job, &keys);
        let sorted = sort(&mut job, &input, 0, length, bound).unwrap();
        let mut expected: Vec<(u32, u32)> = keys.into_iter().zip(0..).collect();
        expected.sort_unstable();
        let [keys, origins] = [sorted.keys, sorted.origins]
            .map(|buffer| block_on(job.read_now(&buffer, length)).unwrap());
        assert_eq!((keys, origins), expected.into_iter().unzip());
    }
}
