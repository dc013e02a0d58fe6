//! Compresses on all cores, in the way of Mark Adler's pigz: each chunk is deflated alone and ends at a
//! whole byte, so that the chunks in turn are one stream. The bytes do not depend on the number of cores.

use std::io::{self, Write};

use flate2::{Compress, Compression, Crc, FlushCompress};
use rayon::prelude::*;

/// Digits, indices and floats compress almost as well at this level as at the default, in a third of the time.
const LEVEL: u32 = 2;
const CHUNK_BYTES: usize = 256 << 10;
const CHUNKS_PER_THREAD: usize = 4;
/// An empty block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [3, 0];
/// Deflate, with no name, time or system.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];

#[derive(Debug)]
pub(in crate::io) struct Deflater<W> {
    sink: W,
    pending: Vec<u8>,
    /// Of all that has been compressed, if the stream is gzip's.
    gzip_crc: Option<Crc>,
    /// What has yet to be written before the first chunk.
    header: &'static [u8],
}

impl<W: Write> Deflater<W> {
    /// A bare stream, as in a zip archive.
    pub fn raw(sink: W) -> Self {
        Self { sink, pending: Vec::new(), gzip_crc: None, header: &[] }
    }

    pub fn gzip(sink: W) -> Self {
        Self { gzip_crc: Some(Crc::new()), header: &GZIP_HEADER, ..Self::raw(sink) }
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.compress_pending()?;
        self.sink.write_all(&LAST_BLOCK)?;
        if let Some(crc) = &self.gzip_crc {
            self.sink.write_all([crc.sum(), crc.amount()].map(u32::to_le_bytes).as_flattened())?;
        }
        Ok(self.sink)
    }

    fn compress_pending(&mut self) -> io::Result<()> {
        self.sink.write_all(std::mem::take(&mut self.header))?;
        let chunks = self.pending.par_chunks(CHUNK_BYTES).map(deflated);
        let (chunks, ()) = rayon::join(
            || chunks.collect::<io::Result<Vec<_>>>(),
            || self.gzip_crc.iter_mut().for_each(|crc| crc.update(&self.pending)),
        );
        self.pending.clear();
        chunks?.iter().try_for_each(|chunk| self.sink.write_all(chunk))
    }
}

fn deflated(chunk: &[u8]) -> io::Result<Vec<u8>> {
    let (mut compress, mut bytes) = (Compress::new(Compression::new(LEVEL), false), Vec::new());
    // The flush is whole once it leaves room in the output.
    while bytes.len() == bytes.capacity() {
        bytes.reserve(chunk.len() + 64);
        compress.compress_vec(
            &chunk[compress.total_in() as usize..],
            &mut bytes,
            FlushCompress::Sync,
        )?;
    }
    Ok(bytes)
}

impl<W: Write> Write for Deflater<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let batch = CHUNK_BYTES * CHUNKS_PER_THREAD * rayon::current_num_threads();
        if self.pending.len() >= batch {
            self.compress_pending()?;
        }
        let taken = bytes.len().min(batch - self.pending.len());
        self.pending.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.compress_pending()?;
        self.sink.flush()
    }
}

#[test]
fn any_number_of_threads_writes_the_same_single_gzip_member() {
    use std::io::Read;
    // Half of it is noise, which grows when it is deflated.
    let byte = |at: u64| {
        if at >> 20 == 1 { crate::tests::catalogue::noise(at) as u8 } else { (at / 999) as u8 }
    };
    for length in [0, 1, CHUNK_BYTES as u64, (2 << 20) + 17] {
        let bytes = Vec::from_iter((0..length).map(byte));
        let [alone, together] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let mut gzip = Deflater::gzip(Vec::new());
                bytes.chunks(700_001).for_each(|piece| gzip.write_all(piece).unwrap());
                gzip.finish().unwrap()
            })
        });
        let mut again = Vec::new();
        flate2::read::GzDecoder::new(&alone[..]).read_to_end(&mut again).unwrap();
        assert!(again == bytes && alone == together, "{length} bytes");
    }
}
