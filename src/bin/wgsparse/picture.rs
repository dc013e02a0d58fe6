//! A matrix's pattern as a picture. Its cells are gathered in equal bins, and each bin is a block of
//! whole pixels, so that no uneven rounding draws a pattern of its own.

use std::io::{self, Write};

use png::{BitDepth, ColorType, Encoder};

use crate::cli::failure::{Failure, Result};

/// The shorter side is stretched to about this part of the longer.
const MOST_ASPECT: u32 = 8;
/// Blocks of this many pixels give up one of them for a gap.
const LEAST_BLOCK_WITH_GAP: u32 = 6;

/// Places in the palette, whose remaining ones are shades from the lightest to the darkest.
const PAPER: u8 = 0;
const FRAME: u8 = 1;
const LIGHTEST: u8 = 2;
const PAPER_AND_FRAME: [u8; 6] = [255, 255, 255, 160, 160, 160];
/// The colours of a bin with one entry, and of the fullest bin.
const INKS: [[u8; 3]; 2] = [[150, 190, 228], [4, 20, 72]];

pub struct Picture {
    rows: Axis,
    cols: Axis,
    /// The entries in each bin, row after row.
    counts: Vec<u32>,
}

struct Axis {
    bins: u32,
    cells_per_bin: u32,
    pixels_per_bin: u32,
}

impl Axis {
    /// The axis that shows `cells` in at most `room` pixels.
    fn within(cells: u32, room: u32) -> Self {
        let cells_per_bin = cells.div_ceil(room);
        let bins = cells.div_ceil(cells_per_bin);
        Self { bins, cells_per_bin, pixels_per_bin: (room / cells).max(1) }
    }

    /// An axis of no more cells at the same scale, unless that leaves a sliver.
    fn beside(&self, cells: u32) -> Self {
        let (same, least) = (
            Self { bins: cells.div_ceil(self.cells_per_bin), ..*self },
            self.pixels() / MOST_ASPECT,
        );
        let stretched = Self::within(cells, least.max(1));
        if same.pixels() >= stretched.pixels() { same } else { stretched }
    }

    fn pixels(&self) -> u32 {
        self.bins * self.pixels_per_bin
    }
}

impl Picture {
    /// A picture with at most `size` pixels a side, of the entries at these rows and columns.
    pub fn new(
        shape: (usize, usize),
        size: u32,
        places: impl Iterator<Item = (u32, u32)>,
    ) -> Result<Self> {
        let [rows, cols] = [shape.0, shape.1].map(|cells| cells.max(1) as u32);
        let longer = Axis::within(rows.max(cols), size - 2);
        let shorter = longer.beside(rows.min(cols));
        let (rows, cols) = if rows >= cols { (longer, shorter) } else { (shorter, longer) };
        let (mut counts, bins) = (Vec::new(), (rows.bins * cols.bins) as usize);
        counts.try_reserve_exact(bins).map_err(|_| Failure::NoRoom("the picture"))?;
        counts.resize(bins, 0);
        places.for_each(|(row, column)| {
            let bin = row / rows.cells_per_bin * cols.bins + column / cols.cells_per_bin;
            counts[bin as usize] += 1;
        });
        Ok(Self { rows, cols, counts })
    }

    /// The width and the height, with the frame.
    pub fn pixels(&self) -> (u32, u32) {
        (self.cols.pixels() + 2, self.rows.pixels() + 2)
    }

    pub fn write_png(&self, sink: &mut dyn Write) -> io::Result<()> {
        let ((width, height), mut file) = (self.pixels(), Vec::new());
        let mut encoder = Encoder::new(&mut file, width, height);
        encoder.set_color(ColorType::Indexed);
        encoder.set_depth(BitDepth::Eight);
        encoder.set_palette(palette());
        let mut writer = encoder.write_header()?;
        let mut image = writer.stream_writer()?;
        self.paint(&mut image)?;
        image.finish()?;
        writer.finish()?;
        sink.write_all(&file)
    }

    /// Writes each pixel's place in the palette. A shade goes by the logarithm of its bin's count.
    fn paint(&self, image: &mut impl Write) -> io::Result<()> {
        let fullest = f64::from(self.counts.iter().copied().max().unwrap_or(0));
        let shade = |count: u32| match f64::from(count) {
            0.0 => PAPER,
            count if count == fullest => u8::MAX,
            count => LIGHTEST + (count.log(fullest) * f64::from(u8::MAX - LIGHTEST)) as u8,
        };
        let (tall, wide) = (self.rows.pixels_per_bin, self.cols.pixels_per_bin);
        let has_gaps = tall.min(wide) >= LEAST_BLOCK_WITH_GAP;
        let (width, height) = self.pixels();
        let pixel = |x: u32, y: u32| {
            if x == 0 || y == 0 || x == width - 1 || y == height - 1 {
                FRAME
            } else if has_gaps && (x.is_multiple_of(wide) || y.is_multiple_of(tall)) {
                PAPER
            } else {
                shade(self.counts[((y - 1) / tall * self.cols.bins + (x - 1) / wide) as usize])
            }
        };
        (0..height)
            .try_for_each(|y| image.write_all(&Vec::from_iter((0..width).map(|x| pixel(x, y)))))
    }
}

fn palette() -> Vec<u8> {
    let [light, dark] = INKS.map(|ink| ink.map(i32::from));
    let last = i32::from(u8::MAX - LIGHTEST);
    let shade =
        |step| [0, 1, 2].map(|part| (light[part] + (dark[part] - light[part]) * step / last) as u8);
    PAPER_AND_FRAME.into_iter().chain((0..=last).flat_map(shade)).collect()
}
