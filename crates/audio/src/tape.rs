//! Prepared audio that is read many times over, in memory that does not grow with its length.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::error::{Error, Result};
use crate::pcm::le_bytes;

/// Two minutes, and a whole number of 20 ms frames.
const BLOCK_SAMPLES: usize = 1_920_000;

/// Samples in blocks. The last is in memory, and any before it are in a nameless temporary file.
#[derive(Default)]
pub struct Tape {
    /// In a cell, since two threads must not share its position.
    file: Option<RefCell<File>>,
    blocks_in_file: usize,
    last: Vec<i16>,
}

impl Tape {
    pub fn from_samples(samples: &[i16]) -> Result<Self> {
        let mut tape = Self::default();
        tape.push(samples).map(|()| tape)
    }

    pub fn push(&mut self, mut samples: &[i16]) -> Result<()> {
        while let Some((head, rest)) = samples.split_at_checked(BLOCK_SAMPLES - self.last.len()) {
            self.last.extend_from_slice(head);
            self.store_last().map_err(Error::Scratch)?;
            samples = rest;
        }
        self.last.extend_from_slice(samples);
        Ok(())
    }

    pub fn samples(&self) -> usize {
        self.blocks_in_file * BLOCK_SAMPLES + self.last.len()
    }

    /// Tapes of one length are cut at the same places, and never inside a 20 ms frame.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Cow<'_, [i16]>>> {
        let stored = self.file.iter().flat_map(|file| {
            (0..self.blocks_in_file).map(move |number| {
                read_block(&mut file.borrow_mut(), number).map(Cow::Owned).map_err(Error::Scratch)
            })
        });
        stored.chain([Ok(Cow::Borrowed(&self.last[..]))])
    }

    fn store_last(&mut self) -> io::Result<()> {
        let mut file =
            self.file.take().map_or_else(tempfile::tempfile, |file| Ok(file.into_inner()))?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(le_bytes(&self.last))?;
        self.file = Some(file.into());
        self.blocks_in_file += 1;
        self.last.clear();
        Ok(())
    }
}

fn read_block(file: &mut File, number: usize) -> io::Result<Vec<i16>> {
    let mut block = vec![0; BLOCK_SAMPLES];
    file.seek(SeekFrom::Start(number as u64 * BLOCK_SAMPLES as u64 * 2))?;
    file.read_exact(bytemuck::cast_slice_mut(&mut block))?;
    Ok(block)
}
